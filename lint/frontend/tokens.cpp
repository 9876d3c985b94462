#include "frontend/tokens.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/arguments.hpp"
#include "frontend/launches.hpp"
#include "model/files.hpp"

namespace label_lint {
using namespace clang;
namespace {

struct Word {
  StringRef text;
  unsigned offset = 0;
  bool starts_line = false;
};

void read_comment(std::vector<Suppression>& found, std::string_view path, StringRef text,
                  const Word& comment) {
  constexpr unsigned unended = ~0U;
  for (size_t at = comment.text.find("NOLINT"); at != StringRef::npos;
       at = comment.text.find("NOLINT", at + 1)) {
    StringRef rest = comment.text.substr(at + StringRef("NOLINT").size());
    const bool next_line = rest.consume_front("NEXTLINE");
    const bool begins = rest.consume_front("BEGIN");
    const bool ends = rest.consume_front("END");
    if (!rest.consume_front("(") || !rest.contains(')')) continue;
    const Location where = location_in(path, text, comment.offset + at);
    for (const StringRef written : llvm::split(rest.split(')').first, ',')) {
      const std::string rule = written.trim().str();
      if (!ends) {
        // A block without an end suppresses nothing, and so shows as unused.
        const unsigned line = where.line + (next_line ? 1 : 0);
        found.push_back({where, rule, begins ? unended : line, line});
        continue;
      }
      const auto block = std::find_if(found.rbegin(), found.rend(), [&](const Suppression& open) {
        return open.rule == rule && open.first_line == unended;
      });
      if (block != found.rend()) *block = {block->where, rule, block->where.line, where.line};
    }
  }
}

bool ends_a_name(const Names& names, StringRef word) {
  return llvm::any_of(names, [&](StringRef name) {
    return name.consume_back(word) && (name.empty() || name.ends_with("::"));
  });
}

bool spells_region(StringRef word, const Config& config) {
  return word == "pushRegion" || word == "ScopedRegion" || word.starts_with("CALI_") ||
         word.starts_with("cali_begin") || ends_a_name(config.regions.guards, word) ||
         ends_a_name(config.regions.push, word);
}

bool spells_launch(ArrayRef<Word> words, size_t at, const Config& config) {
  const auto word = [&](size_t i) { return i < words.size() ? words[i].text : StringRef(); };
  const StringRef name = word(at);
  if (name == "forall" || name == "launch") return word(at - 2) == "RAJA";
  const bool wraps = llvm::any_of(config.wrappers, [&](const Wrapper& wrapper) {
    return wrapper.kind == Wrapper::Kind::launch && ends_a_name({wrapper.name}, name);
  });
  if (wraps && !is_launch_name(name)) return word(at + 1) == "(" || word(at + 1) == "<";
  return is_launch_name(name) && word(at + 1) == "(" && !(word(at - 1) == "::" && word(at - 2) == "tbb") &&
         !is_nested_range_name(word(at + 2)) && !is_nested_range_name(word(at + 4));
}

/// Finds the macro definitions, and the end of the last unconditional #include before any code.
void read_directives(Tokens& tokens, ArrayRef<Word> words, StringRef text) {
  const auto word = [&](size_t i) { return i < words.size() ? words[i].text : StringRef(); };
  const bool guarded = word(1) == "ifndef" && word(4) == "define" && word(2) == word(5);
  bool in_preamble = true;
  int depth = guarded ? -1 : 0;
  tokens.include_offset = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (size_t at = 0, next = 0; at < words.size(); at = next) {
    for (next = at + 1; next < words.size() && !words[next].starts_line;) ++next;
    if (word(at) != "#") {
      in_preamble = false;
      continue;
    }
    const StringRef directive = word(at + 1);
    const size_t line_end = text.find('\n', words[next - 1].offset);
    const auto end = static_cast<unsigned>(line_end == StringRef::npos ? text.size() : line_end + 1);
    if (directive == "define") tokens.macros.push_back({words[at].offset, end});
    depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
    const StringRef rest = text.slice(words[next - 1].offset, end);
    const bool in_comment = rest.contains("/*") && !rest.contains("*/");
    const bool anchors = directive == "include" || directive == "pragma" || (guarded && at == 3);
    if (in_preamble && depth == 0 && anchors && !in_comment) tokens.include_offset = end;
  }
}

/// The words of `text`. Each comment goes to `on_comment`.
std::vector<Word> words_of(const std::string& text, llvm::function_ref<void(const Word&)> on_comment) {
  LangOptions language;
  std::vector<std::string> unused_includes;
  LangOptions::setLangDefaults(language, Language::CXX, llvm::Triple(), unused_includes,
                               LangStandard::lang_gnucxx20);
  Lexer lexer(SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);

  std::vector<Word> words;
  bool starts_line = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const auto offset = static_cast<unsigned>(lexer.getBufferLocation() - text.data() - token.getLength());
    starts_line |= token.isAtStartOfLine();
    const Word word{StringRef(text).substr(offset, token.getLength()), offset, starts_line};
    if (token.is(tok::comment)) {
      on_comment(word);
    } else {
      words.push_back(word);
      starts_line = false;
    }
  }
  return words;
}

/// Whether the parentheses that open at `at` are followed by a function's body.
bool opens_definition(ArrayRef<Word> words, size_t at) {
  int depth = 0;
  do {
    depth += words[at].text == "(" ? 1 : words[at].text == ")" ? -1 : 0;
  } while (++at < words.size() && depth > 0);
  while (at < words.size() &&
         llvm::is_contained({"const", "noexcept", "override", "final", "&"}, words[at].text))
    ++at;
  return at < words.size() && llvm::is_contained({"{", ":", "try", "->"}, words[at].text);
}

/// The name that ends at `at`, with the class or namespace written before it.
std::string defined_name(ArrayRef<Word> words, size_t at) {
  // An operator's symbols are left out.
  for (size_t back = 1; back <= 2 && back <= at; ++back) {
    if (words[at - back].text == "operator") {
      at -= back;
      break;
    }
  }
  std::string name = words[at].text.str();
  if (at < 2 || words[at - 1].text != "::") return name;
  at -= 2;
  for (int depth = 0; at > 0 && (depth > 0 || words[at].text.starts_with(">")); --at)
    depth += static_cast<int>(words[at].text.count('>')) - static_cast<int>(words[at].text.count('<'));
  return words[at].text.str() + "::" + name;
}

}  // namespace

Outline outline_of(const std::string& text) {
  const std::vector<Word> words = words_of(text, [](const Word& /*comment*/) {});
  Outline outline;
  for (size_t at = 1; at + 1 < words.size(); ++at) {
    if (words[at].text == "include" && words[at - 1].text == "#") {
      const StringRef rest = StringRef(text).substr(words[at + 1].offset + 1);
      outline.includes.push_back(rest.take_front(rest.find_first_of("\">\n")).str());
    } else if (words[at].text == "(" && opens_definition(words, at)) {
      outline.definitions.insert(defined_name(words, at - 1));
    }
  }
  return outline;
}

Tokens scan_tokens(std::string_view path, const std::string& text, const Config& config) {
  Tokens tokens;
  const std::vector<Word> words =
      words_of(text, [&](const Word& comment) { read_comment(tokens.suppressions, path, text, comment); });
  for (size_t at = 0; at < words.size(); ++at) {
    if (spells_launch(words, at, config)) tokens.launches.push_back(words[at].offset);
    if (spells_region(words[at].text, config)) tokens.regions.push_back(words[at].offset);
  }
  read_directives(tokens, words, text);
  return tokens;
}

}  // namespace label_lint
