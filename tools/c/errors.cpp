#include "errors.hpp"

#include <ksparse/gauss_seidel/options.hpp>

#include <array>
#include <cstdio>

namespace ksparse::c {
namespace {

thread_local std::array<char, 2048> last_message{};

}  // namespace

void refuse(const std::string& argument, const std::string& expected, const std::string& given) {
  throw Error(argument + ": expected " + expected + ", given " + given);
}

void set_message(const char* function, const char* text) noexcept {
  std::snprintf(last_message.data(), last_message.size(), "%s: %s", function, text);
}

int code_of_exception(const char* function) noexcept {
  const auto failure = [function](int code, const char* text) {
    set_message(function, text);
    return code;
  };
  try {
    throw;
  } catch (const DiagonalError& error) {
    return failure(KSPARSE_ERROR_DIAGONAL, error.what());
  } catch (const Error& error) {
    return failure(KSPARSE_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return failure(KSPARSE_ERROR, "out of host memory");
  } catch (const std::exception& error) {
    return failure(KSPARSE_ERROR_RUNTIME, error.what());
  } catch (...) {
    return failure(KSPARSE_ERROR_RUNTIME, "an exception of unknown type");
  }
}

}  // namespace ksparse::c

const char* ksparse_message() { return ksparse::c::last_message.data(); }
