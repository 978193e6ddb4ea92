#include "data/outside_information.h"

#include <algorithm>

#include "data/names.h"
#include "data/row_stream.h"
#include "io/error.h"

namespace scorequant::cli {
namespace {

// The rows are in the order of the file's columns.
std::vector<double> ReadMatrixFile(Session& session,
                                   const ScoreColumns& scores) {
  const Input input = session.Open(session.arguments.outside_information);
  const Header header(input, {});
  const bool by_name = header.named() && !scores.names.empty();
  if (!by_name) RequireOneOrder(scores, "--outside-information");
  Columns columns;
  std::vector<int> parameters;
  for (int j = 0; j < header.width(); ++j) {
    if (header.named() && header.names()[j].empty()) continue;
    const auto parameter = by_name ? MatchStem(header.names()[j], scores.names)
                                   : std::optional<int>(columns.size());
    if (!parameter || *parameter >= scores.count ||
        std::ranges::count(parameters, *parameter) > 0) {
      Fail(input.name(), ": column ", Quoted(header.Label(j)),
           " has no score of its own among the ", scores.count);
    }
    columns.push_back(j);
    parameters.push_back(*parameter);
  }
  if (!header.named() && std::ssize(columns) != scores.count) {
    Fail(input.name(), " has ", Counted(std::ssize(columns), "column"),
         " and no names, but there are ", scores.count, " scores");
  }
  std::vector<double> matrix(static_cast<size_t>(scores.count) * scores.count);
  RowStream rows(session, header, {input}, columns);
  size_t row = 0;
  for (; rows.Next(); ++row) {
    for (size_t j = 0; j < columns.size() && row < columns.size(); ++j) {
      matrix[parameters[row] * scores.count + parameters[j]] = rows.Number(j);
    }
  }
  if (row != columns.size()) {
    Fail(input.name(), " is not square: it has ", Counted(row, "row"), " and ",
         Counted(std::ssize(columns), "column"));
  }
  return matrix;
}

}  // namespace

std::vector<double> ReadOutsideInformation(Session& session,
                                           const ScoreColumns& scores) {
  const auto numbers = ParseNumbers(session.arguments.outside_information);
  if (!numbers) return ReadMatrixFile(session, scores);
  if (numbers->empty()) return {};
  RequireOneOrder(scores, "--outside-information");
  const size_t d = scores.count;
  if (numbers->size() == d * d) return *numbers;
  if (numbers->size() != d) {
    Fail("--outside-information has ", Counted(std::ssize(*numbers), "number"),
         "; give a diagonal of ", d, ", a matrix of ", d * d, ", or a file");
  }
  std::vector<double> matrix(d * d);
  for (size_t j = 0; j < d; ++j) matrix[j * d + j] = (*numbers)[j];
  return matrix;
}

}  // namespace scorequant::cli
