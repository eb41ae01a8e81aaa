#include "capture/aravis/discovery.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <mutex>

#include "capture/aravis/calls.hpp"
#include "core/file.hpp"

namespace camtrig::aravis {
namespace {

/// Aravis keeps one list of cameras for the whole process.
std::mutex list_mutex;

std::vector<Listing> update_list() {
  arv_update_device_list();
  std::vector<Listing> found(arv_get_n_devices());
  for (unsigned i = 0; i < found.size(); ++i)
    found[i] = {text_of(arv_get_device_id(i)), text_of(arv_get_device_serial_nbr(i)),
                text_of(arv_get_device_address(i)), text_of(arv_get_device_protocol(i))};
  return found;
}

Owned<GInetAddress> glib_address(const in_addr& address) {
  return Owned<GInetAddress>(g_inet_address_new_from_bytes(
      reinterpret_cast<const guint8*>(&address), G_SOCKET_FAMILY_IPV4));
}

/// Asks for the register that every GigE Vision camera has at address 0.
bool answers(const Descriptor& control) {
  constexpr std::array<std::uint8_t, 12> read_register{0x42, 0x01, 0x00, 0x80,
                                                       0x00, 0x04, 0x00, 0x01};
  for (int attempt = 0; attempt < 4; ++attempt) {
    send(control.get(), read_register.data(), read_register.size(), 0);
    pollfd reply{.fd = control.get(), .events = POLLIN};
    if (poll(&reply, 1, 500) > 0) return (reply.revents & POLLIN) != 0;
  }
  return false;
}

/// Cameras are opened one at a time, so an absent one must be found out before its turn.
Device::Handle open_address(const std::string& name, in_addr address) {
  constexpr std::uint16_t control_port = 3956;
  const Descriptor route(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_in end{.sin_family = AF_INET, .sin_port = htons(control_port), .sin_addr = address};
  socklen_t end_size = sizeof end;
  int mtu = 0;
  socklen_t mtu_size = sizeof mtu;
  if (route.get() < 0 || connect(route.get(), reinterpret_cast<sockaddr*>(&end), end_size) != 0 ||
      getsockname(route.get(), reinterpret_cast<sockaddr*>(&end), &end_size) != 0 ||
      getsockopt(route.get(), IPPROTO_IP, IP_MTU, &mtu, &mtu_size) != 0)
    throw Error("cannot reach {}: {}; check the cable and this computer's address", name,
                errno_text());
  if (!answers(route))
    throw Error("no camera answers at {}: check its power, cable and address", name);
  const std::lock_guard lock(parser_mutex);
  const Owned<ArvDevice> device(
      arv_gv_device_new(glib_address(end.sin_addr).get(), glib_address(address).get(), nullptr));
  if (!device)
    throw Error("cannot read the camera at {}, which may be held by another program", name);
  return {Owned<ArvCamera>(call(arv_camera_new_with_device, device.get())), mtu};
}

/// Only an id from the list is passed on, since Aravis would look any other name up in DNS.
Device::Handle open_listed(const std::string& name) {
  const std::lock_guard lock(list_mutex);
  std::vector<std::string> ids;
  for (const Listing& camera : update_list())
    if (name.empty() || name == camera.id || name == camera.serial) ids.push_back(camera.id);
  if (ids.empty())
    throw Error(
        "no camera{}{} was found; `camtrig cameras` lists those there are, and `camtrig doctor` "
        "any on USB that this user may not open",
        name.empty() ? "" : " named ", name);
  if (ids.size() > 1)
    throw UsageError(R"("aravis:{}" could be any of {}: name one, as in "aravis:{}")", name,
                     fmt::join(ids, ", "), ids.front());
  try {
    const std::lock_guard parsing(parser_mutex);
    return {Owned<ArvCamera>(call(arv_camera_new, ids.front().c_str()))};
  } catch (const Error& error) {
    throw Error("cannot open {}, which may be held by another program or closed to this user: {}",
                ids.front(), error.what());
  }
}

}  // namespace

std::vector<Listing> discover() {
  const std::lock_guard lock(list_mutex);
  return update_list();
}

Device::Handle find_camera(const std::string& name) {
  in_addr address{};
  return inet_pton(AF_INET, name.c_str(), &address) == 1 ? open_address(name, address)
                                                         : open_listed(name);
}

}  // namespace camtrig::aravis
