// Stopping in good order on SIGINT, SIGTERM and SIGHUP.
#pragma once

namespace headlight {

/// From now on these signals only set a flag, until the third one ends the process.
void catch_interrupts();

/// Undoes catch_interrupts(), so that these signals end the process at once again.
void release_interrupts();

/// The number of the latest signal that was caught, or 0 if there has been none.
int interrupting_signal();

/// Thrown to abandon long work after a signal. It does not mean that the work has failed.
struct Interrupted {};

}  // namespace headlight
