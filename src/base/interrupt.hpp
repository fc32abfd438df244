// Stopping in good order on SIGINT, SIGTERM and SIGHUP.
#pragma once

namespace headlight {

/// From now on these signals only set a flag, until the third one ends the process.
void catch_interrupts();

/// From here on they end the process at once again.
void release_interrupts();

/// 0 if there has been none.
int interrupting_signal();

/// Thrown to abandon long work after a signal. It is no failure of that work's.
struct Interrupted {};

}  // namespace headlight
