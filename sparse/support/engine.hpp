#pragma once

// How a public class holds its implementation, and how the rest of the library reaches it.

#include <ksparse/support/error.hpp>

#include <memory>

namespace ksparse::detail {

template <class Engine>
class EngineHolder {
 public:
  template <class... Arguments>
  void make(const Arguments&... arguments) {
    engine_ = std::make_unique<Engine>(arguments...);
  }

  Engine& get(const char* function) const {
    if (!engine_)
      refuse(function, "the object", "one that was set up", "one that is empty or was moved from");
    return *engine_;
  }

 private:
  std::unique_ptr<Engine> engine_;
};

struct EngineAccess {
  template <class Object>
  static auto& of(const char* function, const Object& object) {
    return object.engine_.get(function);
  }
};

}  // namespace ksparse::detail
