#include "frontend/tokens.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/arguments.hpp"
#include "frontend/launches.hpp"

namespace label_lint {
using namespace clang;
namespace {

struct Word {
  StringRef text;
  unsigned offset = 0;
  bool starts_line = false;
};

Location location_in(std::string_view path, StringRef text, size_t offset) {
  const StringRef before = text.take_front(offset);
  return {path, static_cast<unsigned>(offset), static_cast<unsigned>(before.count('\n') + 1),
          static_cast<unsigned>(offset - before.rfind('\n'))};
}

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
  if (wraps) return word(at + 1) == "(" || word(at + 1) == "<";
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

}  // namespace

Tokens scan_tokens(std::string_view path, const std::string& text, const Config& config) {
  LangOptions language;
  std::vector<std::string> unused_includes;
  LangOptions::setLangDefaults(language, Language::CXX, llvm::Triple(), unused_includes,
                               LangStandard::lang_gnucxx20);
  Lexer lexer(SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);

  Tokens tokens;
  std::vector<Word> words;
  bool starts_line = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const auto offset = static_cast<unsigned>(lexer.getBufferLocation() - text.data() - token.getLength());
    starts_line |= token.isAtStartOfLine();
    const Word word{StringRef(text).substr(offset, token.getLength()), offset, starts_line};
    if (token.is(tok::comment)) {
      read_comment(tokens.suppressions, path, text, word);
    } else {
      words.push_back(word);
      starts_line = false;
    }
  }
  for (size_t at = 0; at < words.size(); ++at) {
    if (spells_launch(words, at, config)) tokens.launches.push_back(words[at].offset);
    if (spells_region(words[at].text, config)) tokens.regions.push_back(words[at].offset);
  }
  read_directives(tokens, words, text);
  return tokens;
}

}  // namespace label_lint
