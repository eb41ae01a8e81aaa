#pragma once

namespace camtrig::test {

/// Moves this process, and so its children, into a new network with only loopback, where Aravis's
/// broadcasts reach nobody. Cameras can be at 127.0.0.1 to 127.0.0.3. The first call must come
/// before any thread starts. Throws Error.
void enter_private_network();

}  // namespace camtrig::test
