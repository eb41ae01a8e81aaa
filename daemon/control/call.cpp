#include "daemon/control/call.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "daemon/rig/camera.hpp"
#include "daemon/settings/settings_book.hpp"

namespace camtrig::control {

bool only_reads(const v1::Request& request) {
  using enum v1::Request::KindCase;
  switch (request.kind_case()) {
    case kStatus:
    case kGet:
    case kSchema:
    case kEvents:
    case kDownload:
    case kSnapshot:
    case kPreview:
    case kFrame:
    case kHistogram:
    case kSubscribe:
    case kJournal: return true;
    case kJob: {
      const v1::JobRequest& job = request.job();
      return job.has_list() || job.has_show() || job.has_log() || job.has_stages() ||
             job.has_preview();
    }
    default: return false;
  }
}

void Call::answer(v1::Reply reply) const {
  reply.set_id(request.id());
  peer->answer(reply.SerializeAsString());
}

void Call::fail() const {
  v1::Reply reply;
  const auto describe = [&](v1::Error::Code code, const std::exception& error) {
    reply.mutable_error()->set_code(code);
    reply.mutable_error()->set_message(valid_utf8(error.what()));
  };
  try {
    throw;
  } catch (const Refusal& error) {
    describe(error.code, error);
  } catch (const Unavailable& error) {
    describe(v1::Error::UNAVAILABLE, error);
  } catch (const Forbidden& error) {
    describe(v1::Error::FORBIDDEN, error);
  } catch (const UsageError& error) {
    describe(v1::Error::INVALID, error);
  } catch (const std::exception& error) {
    describe(v1::Error::FAILED, error);
  }
  answer(std::move(reply));
}

void Call::answer_with(const std::function<void(v1::Reply&)>& work) const {
  v1::Reply reply;
  try {
    work(reply);
  } catch (const std::exception&) {
    return fail();
  }
  answer(std::move(reply));
}

std::string Call::who() const {
  if (request.client().empty()) return peer->address();
  return fmt::format("{:?} from {}", fmt::format("{:.64}", request.client()), peer->address());
}

void Gate::admit(const std::string& message, Call& call) {
  v1::Request& request = call.request;
  if (!request.ParseFromString(message)) {
    request.Clear();
    throw Refusal(v1::Error::MALFORMED, "that is no camtrig.v1.Request; see control.proto");
  }
  if (rights_ == Rights::none || !request.token().empty())
    rights_ = tokens_.rights_of(request.token());
  request.clear_token();
  call.rights = rights_;
  if (rights_ == Rights::none)
    throw Refusal(v1::Error::UNAUTHENTICATED,
                  "the token is missing or wrong: use the one in the server's control.credentials");
  if (request.version() != protocol_version)
    throw Refusal(v1::Error::UNSUPPORTED_VERSION,
                  "the request has version {}, and this server speaks {}", request.version(),
                  protocol_version);
  if (request.kind_case() == v1::Request::KIND_NOT_SET)
    throw Refusal(v1::Error::UNSUPPORTED_VERSION,
                  "the request asks for nothing that this server knows");
  has_admitted_ = true;
  if (rights_ == Rights::read && !only_reads(request))
    throw Refusal(v1::Error::FORBIDDEN, "this token may only read: that needs the operator's");
}

std::string valid_utf8(const std::string& text) {
  return boost::locale::conv::utf_to_utf<char>(text);
}

}  // namespace camtrig::control
