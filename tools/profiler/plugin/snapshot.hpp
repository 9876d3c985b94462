#pragma once

#include "plugin/recording.hpp"

namespace ksparse::prof {

/// Writes the recording as a stored profile, with open calls ending now. It neither allocates nor locks, so a
/// signal handler may call it. False if writing failed.
bool write_snapshot(const Recording& recording, const char* ended, int descriptor);

}  // namespace ksparse::prof
