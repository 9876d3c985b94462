#pragma once

// Exceptions as codes and a message. None may unwind through the caller's C or Fortran.

#include <ksparse/ksparse.h>

#include <string>

namespace ksparse::c {

/// Throws an Error that reads "<argument>: expected <expected>, given <given>".
[[noreturn]] void refuse(const std::string& argument, const std::string& expected, const std::string& given);

template <class T>
T& required(const char* argument, T* pointer) {
  if (pointer == nullptr) refuse(argument, "a pointer", "a null one");
  return *pointer;
}

/// `value` as an enumeration whose enumerators count from 0, as the C constants for them do.
template <class Enum>
Enum enumerator(const char* argument, int value, Enum last) {
  if (value < 0 || value > static_cast<int>(last)) {
    refuse(argument, "one of its constants, from 0 to " + std::to_string(static_cast<int>(last)),
           std::to_string(value));
  }
  return static_cast<Enum>(value);
}

/// Sets what ksparse_message returns on this thread. It cuts a long text, and so needs no memory.
void set_message(const char* function, const char* text) noexcept;

/// Call it in a catch block. Sets the message, and returns the code of the exception.
int code_of_exception(const char* function) noexcept;

/// Returns the code of what `work` throws, or KSPARSE_SUCCESS.
template <class Work>
int guarded(const char* function, Work work) noexcept {
  try {
    work();
    return KSPARSE_SUCCESS;
  } catch (...) {
    return code_of_exception(function);
  }
}

}  // namespace ksparse::c
