#pragma once

// What the reports for people share: figures, safe text and aligned tables.

#include "model/summary.hpp"

namespace ksparse::prof {

using Cells = std::vector<std::string>;

std::string seconds_text(double seconds);
std::string percent_text(double percent);
std::string bytes_text(double bytes);
std::string rate_text(std::optional<double> rate);  ///< empty for none

/// ParFor, Region and so on, as simple-kernel-timer calls them.
const char* type_text(Kind kind);

/// `text` with the characters that a terminal would obey spelled as escapes.
std::string printable(const std::string& text);

/// Aligns `rows`, of which the first is the heading: the first column to the left, the others to the right.
/// A column with nothing under its heading is left out.
std::string aligned(std::vector<Cells> rows);

/// The columns that end every table of rows: the spread over ranks, if there are several, and the rates.
Cells with_common_headings(Cells headings);
Cells with_common_cells(Cells cells, const Row& row, const Summary& summary);

/// What stands for the rows left out, bare and as a line of a text report. Empty if there are none.
std::string folded_text(const Summary& summary);
std::string folded_line(const Summary& summary);

/// "ksparse-prof: " and the title, then the notes, then a blank line.
std::string preamble(const Summary& summary);

}  // namespace ksparse::prof
