#pragma once

namespace ksparse::prof {

/// Calls `last_words` with "exit" or a signal's name when the process ends without finalising Kokkos.
/// The signal then takes the course that it would have taken.
void on_early_end(void (*last_words)(const char* ended, bool is_in_handler));

}  // namespace ksparse::prof
