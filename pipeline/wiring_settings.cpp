#include "pipeline/wiring_settings.hpp"

namespace camtrig {
namespace {

using Micros = std::chrono::microseconds;
using Seconds = std::chrono::duration<double>;

config::Codec<Micros> time(double least, double most) {
  const auto length = config::length();
  return {fmt::format(R"(a time such as "20ms", from {} to {})", config::seconds(least).text(),
                      config::seconds(most).text()),
          [=](const config::Entry& entry) -> std::optional<Micros> {
            const auto read = length.read(entry);
            if (!read || read->unit != config::Amount::Unit::seconds || read->count < least ||
                read->count > most)
              return std::nullopt;
            return std::chrono::round<Micros>(Seconds(read->count));
          },
          [=](const Micros& held) { return length.write(config::seconds(Seconds(held).count())); }};
}

/// Text, of which a bare port may be written as a number.
config::Codec<std::string> address() {
  const auto text = config::text();
  return {R"("ADDRESS:PORT", or a port on 127.0.0.1)",
          [text](const config::Entry& entry) {
            const auto* port = std::get_if<std::int64_t>(&entry.value);
            return port != nullptr ? std::to_string(*port) : text.read(entry);
          },
          text.write};
}

}  // namespace

void WiringSettings::declare(const config::Section& section) {
  auto line = config::text();
  line.accepts = R"(a GPIO line such as "gpiochip0:17", after "!" if it is active low)";

  section.add("group", group, config::text(),
              "An event of one camera records all that have the same group.");
  section.add("lag", lag, config::length(),
              "How late a trigger from the group, an input or an operator may come and still get "
              "all of `pre`. Default: 0.25 s with a group or an input, else 0.");

  const config::Section out = section.under("output");
  out.add("udp", output.udp, address(), "Where event and status datagrams go.");
  out.add("trigger_line", output.trigger_line, line, "Pulses at each event.");
  out.add("pulse", output.pulse, time(0.0001, 60), "The shortest that such a pulse lasts.");
  out.add("ready_line", output.ready_line, line, "Active while the camera can trigger.");
  out.add("heartbeat_line", output.heartbeat_line, line,
          "Toggles every `period` while the camera can trigger.");
  out.add("alarms", output.alarms, config::list(config::text(), "a list of up to 32 rules' names"),
          "The rule behind each alarm bit and alarm line; `*` is any rule.");
  out.add("alarm_lines", output.alarm_lines, config::list(line, "a list of GPIO lines"),
          "Each is active while the alarm at its place in `alarms` is.");
  out.add("period", output.period, time(0.001, 60), "Between status datagrams.");
  out.add("timeout", output.timeout, time(0.001, 86400),
          "The camera is not ready once a verdict is overdue by this much.");

  const config::Section in = section.under("input");
  in.add("udp", input.udp, address(), "Where to listen for datagrams that trigger.");
  in.add("line", input.line, line, "Triggers when it turns active.");
  in.add("holdoff", input.holdoff, time(0.001, 86400),
         "For this long after a trigger, an input makes no other.");
}

}  // namespace camtrig
