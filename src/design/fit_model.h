// A checked analysis: which sums to take from which rows, and how a bin's
// yields follow from those sums and the parameters.

#ifndef SCOREQUANT_DESIGN_FIT_MODEL_H_
#define SCOREQUANT_DESIGN_FIT_MODEL_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "design/analysis.h"
#include "design/where.h"

namespace scorequant::design {

inline constexpr int kAbsent = -1;

// Rows that are read together. Samples that name the same files share one.
struct Source {
  std::string Quoted() const { return Text("'", Shortened(name), "'"); }

  std::string name;
  Names files;
  Names columns;
  std::vector<bool> is_text;   // For each column.
  Names texts;                 // A text column holds indices into these.
  int class_column = kAbsent;  // Every row must have one of the texts there.
};

// The first sums that a stream keeps in each cell. Its extras follow.
inline constexpr int kRowsSlot = 0;  // Rows whose weight is not zero.
inline constexpr int kWeightSlot = 1;
inline constexpr int kSquaresSlot = 2;
inline constexpr int kFirstExtraSlot = 3;

// One version of a sample's rows, each of which falls into one cell. Numbers of
// columns are those of the source.
struct Stream {
  struct Filter {
    bool operator==(const Filter&) const = default;
    bool Keeps(double code) const {
      return cut ? cut->Keeps(code) : std::ranges::count(values, code) > 0;
    }

    int column;
    std::vector<double> values;
    std::optional<Cut> cut;  // In place of values.
  };
  struct Extra {
    bool operator==(const Extra&) const = default;

    int column;
    bool times_weight;  // A score, and not another weight.
  };

  // What one channel takes.
  struct View {
    bool operator==(const View&) const = default;

    std::vector<Filter> filters;  // The sample's, and the channel's.
    std::vector<int> features;
  };

  int slots() const {
    return kFirstExtraSlot + static_cast<int>(extras.size());
  }

  std::string label;  // For messages.
  int sample = 0;
  int source = 0;
  std::vector<View> views;  // For each channel.
  int weight = kAbsent;
  double scale = 1;
  std::vector<Extra> extras;
  // Columns that tell events apart, and are the same in an event's variations.
  std::vector<int> event_columns;
  Names replaced;  // If nominal, the columns that its variations replace.
  bool nominal = false;
  bool has_event_numbers = false;
  // A variation in other files, whose events no numbers pair with the sample's.
  bool independent = false;
  int first_slot = 0;     // Among the slots of all streams.
  uint64_t identity = 0;  // Equal for streams whose sums can be added.
};

struct Parameter {
  std::string name;
  bool free = false;
  ModifierType type = ModifierType::kNormFactor;  // Of its first modifier.
  double value = 0;
};

// What one modifier does to one sample.
struct Effect {
  ModifierType type = ModifierType::kNormFactor;
  int parameter = 0;
  double up = 1;  // The factors of a normsys.
  double down = 1;
  int up_slot = kAbsent;    // Of a histosys, or the sum of w times a score.
  int down_slot = kAbsent;  // Absent for the mirror image.
};

struct SampleModel {
  std::string name;
  bool signal = false;
  double factor = 1;  // The product of its normfactors' values.
  int first_slot = 0;
  std::vector<Effect> effects;
};

using EdgesByFeature = std::vector<std::vector<double>>;

// A region of the fit. Every channel has the same samples and slots.
struct Channel {
  std::string Label() const;  // For messages.

  std::string name;  // Empty if the analysis names no channel.
  std::map<std::string, KeyValue> where;
  Names on;
  std::optional<Shape> shape;
  int most_bins = 0;                    // 0 if it is not given.
  std::optional<EdgesByFeature> edges;  // Fixed ones.
};

struct FitModel {
  Names ChannelNames() const;
  bool HasBackground() const;  // A sample that is no signal.
  bool HasWeights() const;     // A sample with a weight or a scale.
  Names SampleNames() const;
  Names ParameterNames() const;
  std::vector<double> NominalValues() const;
  uint64_t Fingerprint() const;  // Equal for equal models.

  Names on;  // The features of all channels.
  std::vector<Channel> channels;
  std::vector<Source> sources;
  std::vector<Stream> streams;
  std::vector<SampleModel> samples;
  std::vector<Parameter> parameters;
  std::vector<int> interest;
  int slots = 0;
  bool unweighted = false;  // The user says that no weight was forgotten.
  Warnings warnings;
};

FitModel CheckAnalysis(Analysis analysis);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_FIT_MODEL_H_
