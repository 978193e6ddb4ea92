// An analysis as the user describes it: by names, and not yet checked.

#ifndef SCOREQUANT_DESIGN_ANALYSIS_H_
#define SCOREQUANT_DESIGN_ANALYSIS_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.h"

namespace scorequant::design {

using Names = std::vector<std::string>;
using KeyValue = std::variant<Names, std::vector<double>>;

enum class ModifierType { kNormFactor, kNormSys, kHistoSys, kLinear };
std::string_view NameOf(ModifierType type);

enum class Shape { kEdges, kGrid, kTree, kCells };
std::string_view NameOf(Shape shape);
Shape ShapeNamed(std::string_view name);

struct Analysis {
  struct Sample {
    std::string name;
    Names files;
    std::string weight;
    std::string event;  // A column that is the same in all rows of an event.
    double scale = 1;
    std::map<std::string, KeyValue> where;
  };

  // One side of a systematic uncertainty.
  struct Variation {
    bool HasRows() const {
      return !files.empty() || !weight.empty() || !columns.empty() || scale;
    }

    std::optional<double> factor;
    Names files;
    std::string weight;
    std::optional<double> scale;
    std::map<std::string, std::string> columns;
  };

  struct Modifier {
    std::string name;
    std::optional<ModifierType> type;
    std::optional<Names> samples;
    std::optional<double> value;
    std::string score;
    Variation up;
    Variation down;
  };

  struct Channel {
    std::string name;
    std::map<std::string, KeyValue> where;
    Names on;
    std::optional<Shape> shape;
    std::optional<double> bins;
    std::optional<std::vector<double>> edges;
    std::map<std::string, std::vector<double>> grid;  // Edges, by feature.
  };

  // The short form: a sample for each class of one table.
  struct Classes {
    std::string column;
    Names names;
    Names signals;
    std::string weight;
    Names files;
  };

  void Add(std::string_view part);
  // A failure changes nothing.
  void Set(std::string_view key, const KeyValue& value);

  Names on;
  Names interest;
  Classes classes;
  std::vector<Sample> samples;
  std::vector<Modifier> modifiers;
  std::vector<Channel> channels;
};

// For messages.
inline constexpr const char* kCutExample = "{ m = { min = 120, max = 130 } }";

// For a message: a long name loses its middle.
std::string Shortened(std::string_view name);

// The position of `name`. Fails with the nearest match, as "there is no
// <what> 'name'".
int FindName(std::string_view name, const Names& names, std::string_view what,
             Status status = Status::kUnknownName);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_ANALYSIS_H_
