#pragma once

namespace app {
void enter(const char* name);
void leave();
struct Span {
  explicit Span(const char* name);
  ~Span();
};
void step();
void guarded();
void leaky(bool early);
void nested();
void phased();
void forgets();
}  // namespace app
