#pragma once

#include "output/report.hpp"

#include <fmt/core.h>

namespace ksparse::cli {

/// A titled picture on white.
class Svg {
 public:
  Svg(int width, int height, const std::string& title, const std::string& subtitle) {
    add(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="sans-serif" font-size="12" fill="#222">)",
        width, height);
    add("<title>{}</title>", escaped(title));
    add(R"(<rect width="{}" height="{}" fill="#fff"/>)", width, height);
    add(R"(<text x="20" y="26" font-size="16" font-weight="bold">{}</text>)", escaped(title));
    text(20, 46, "start", subtitle);
  }

  /// Adds markup. The user's text goes through text().
  template <class... Arguments>
  void add(const char* format, const Arguments&... arguments) {
    markup_ += fmt::vformat(format, fmt::make_format_args(arguments...)) + '\n';
  }

  void text(double x, double y, const char* anchor, const std::string& content) {
    add(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, escaped(content));
  }

  void frame(double x, double y, double width, double height) {
    add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="none" stroke="#888"/>)", x, y,
        width, height);
  }

  std::string finish() const { return markup_ + "</svg>\n"; }

 private:
  static std::string escaped(const std::string& content) {
    std::string text;
    for (const char c : printable(content)) {
      text += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
    }
    return text;
  }

  std::string markup_;
};

}  // namespace ksparse::cli
