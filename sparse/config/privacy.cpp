#include "host_facts.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string_view>

namespace ksparse::detail {
namespace {

bool is_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Replaces `name` where it is a whole word and `applies` to the characters on either side.
template <class Applies>
void replace_word(std::string& text, const std::string& name, std::string_view by, Applies applies) {
  if (name.empty()) return;
  for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos;) {
    const char before = at > 0 ? text[at - 1] : ' ';
    const char after = text[at + name.size()];
    if (is_alphanumeric(after) || !applies(before, after)) {
      ++at;
    } else {
      text.replace(at, name.size(), by);
      at += by.size();
    }
  }
}

// Anyone's home, since whoever built a library need not be who runs it.
void replace_usual_homes(std::string& text) {
  for (const std::string_view parent : {"/home/", "/Users/"}) {
    for (std::size_t at = 0; (at = text.find(parent, at)) != std::string::npos; ++at) {
      text.replace(at, text.find_first_of("/ \"';:,\n", at + parent.size()) - at, "${HOME}");
    }
  }
}

struct Identity {
  std::vector<std::string> homes, users, hosts;

  Identity() {
    if (const char* home = std::getenv("HOME")) homes.emplace_back(home);
    for (const char* variable : {"USER", "LOGNAME"}) {
      if (const char* user = std::getenv(variable)) users.emplace_back(user);
    }
    std::array<char, 4096> buffer{};
    passwd entry{};
    if (passwd* found = nullptr;
        getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &found) == 0 && found) {
      homes.emplace_back(entry.pw_dir);
      users.emplace_back(entry.pw_name);
    }
    for (std::string& home : homes) home.erase(home.find_last_not_of('/') + 1);
    if (gethostname(buffer.data(), buffer.size() - 1) == 0) {
      const std::string host = buffer.data();
      hosts = {host, host.substr(0, host.find('.'))};
    }
  }
};

}  // namespace

std::string without_private_names(std::string text) {
  static const Identity* const identity = new Identity;  // never destroyed: reports are also made at exit
  for (const auto& home : identity->homes) {
    replace_word(text, home, "${HOME}", [](char, char) { return true; });
  }
  replace_usual_homes(text);
  // A user may be called "build" or "cuda": away from paths and addresses, the word means something else.
  for (const auto& user : identity->users) {
    replace_word(text, user, "${USER}", [&](char before, char after) {
      return !is_alphanumeric(before) && (before == '/' || after == '/' || after == '@');
    });
  }
  for (const auto& host : identity->hosts) {
    replace_word(text, host, "${HOSTNAME}", [](char before, char) { return !is_alphanumeric(before); });
  }
  return text;
}

}  // namespace ksparse::detail
