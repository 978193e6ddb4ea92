#include "design/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "design/selection.h"
#include "design/yields.h"
#include "numerics/linear_algebra.h"
#include "table/names.h"

namespace scorequant::design {
namespace {

// A list for a message, which stays short.
class Mentions {
 public:
  void Add(const std::string& item) {
    if (++count_ <= kMost) text_ += (count_ > 1 ? ", " : "") + item;
  }

  void Warn(const char* code, const char* before, const char* after,
            Warnings& warnings) const {
    if (count_ == 0) return;
    const std::string more =
        count_ > kMost ? Text(" and ", count_ - kMost, " more") : "";
    warnings.push_back({code, Text(before, text_, more, after)});
  }

 private:
  static constexpr int kMost = 5;

  int count_ = 0;
  std::string text_;
};

// Bins are counted within their channel.
std::string BinLabel(const Design& design, int bin) {
  const std::vector<Channel>& channels = design.model->channels;
  int c = 0;
  for (; bin >= BinsOf(design.chosen.rules[c]); ++c)
    bin -= BinsOf(design.chosen.rules[c]);
  return Text("bin ", Index{bin},
              channels.size() > 1 ? " of " + channels[c].Label() : "");
}

// With the ends of a range among the edges, the outer bins hold only strays,
// such as shifted rows, which a fit would take for a measurement.
void RefuseEmptyOuterBins(const Design& design) {
  for (int c = 0; c < std::ssize(design.channels); ++c) {
    const ChannelDesign& own = design.channels[c];
    if (!own.given || own.loaded) continue;
    const Channel& channel = design.model->channels[c];
    const Boxes boxes = std::get<GridRule>(*own.given).boxes();
    const int first = design.chosen.FirstBin(c);
    const auto require = [&](int feature, const Matrix& open,
                             const Matrix& closed, const char* relation) {
      double edge = 0;
      for (int b = 0; b < open.rows(); ++b) {
        if (!std::isinf(open(b, feature))) continue;
        const auto bin = design.chosen.statistics.row(first + b);
        edge = closed(b, feature);
        if (std::isinf(edge) || bin[cuts::kFloorYield] != 0 ||
            bin[cuts::kFloorVariance] != 0) {
          return;
        }
      }
      Fail(Status::kInvalidArgument, channel.Label(), " has no ",
           design.model->HasBackground() ? "background" : "rows", " with ",
           channel.on[feature], relation, edge,
           "; the outer bins are open, so give the inner edges only, without ",
           edge);
    };
    for (int feature = 0; feature < std::ssize(channel.on); ++feature) {
      require(feature, boxes.lower, boxes.upper, " < ");
      require(feature, boxes.upper, boxes.lower, " >= ");
    }
  }
}

// Those that matter to their bin. A mirror image is negative wherever `up` more
// than doubles the yield.
void WarnOfNegativeVariations(const Design& design, Warnings& warnings) {
  constexpr double kOfBin = 0.01;
  const Assessment& chosen = design.chosen;
  Mentions negative;
  for (const SampleModel& sample : design.model->samples) {
    for (const Effect& effect : sample.effects) {
      if (effect.type != ModifierType::kHistoSys) continue;
      for (int b = 0; b < chosen.slot_sums.rows(); ++b) {
        const std::span<const double> slots = chosen.slot_sums.row(b);
        const double yield = slots[sample.first_slot + kWeightSlot];
        const double least =
            std::min(slots[effect.up_slot], DownYield(sample, effect, slots));
        if (yield < 0 || least >= 0 ||
            -sample.factor * least <=
                kOfBin * chosen.statistics(b, cuts::kYield)) {
          continue;
        }
        negative.Add(Text("'", design.model->parameters[effect.parameter].name,
                          "' takes '", sample.name, "' from ", yield, " to ",
                          least, " in ", BinLabel(design, b)));
      }
    }
  }
  negative.Warn("negative_sample_yields", "",
                "; a fit may fail on a negative yield, so use wider bins, or "
                "give 'down' if it mirrors 'up'",
                warnings);
}

void WarnOfBins(const Design& design, Warnings& warnings) {
  const Assessment& chosen = design.chosen;
  Mentions below;
  for (const int32_t bin : chosen.bins_below_floors) {
    below.Add(BinLabel(design, bin));
  }
  below.Warn("bins_below_floors", "a floor is broken by ",
             "; with too few simulated rows in a bin, the errors cannot be "
             "trusted",
             warnings);

  Mentions negative;
  for (const SampleModel& sample : design.model->samples) {
    for (int b = 0; b < chosen.slot_sums.rows(); ++b) {
      if (chosen.slot_sums(b, sample.first_slot + kWeightSlot) < 0) {
        negative.Add(Text("'", sample.name, "' in ", BinLabel(design, b)));
      }
    }
  }
  negative.Warn("negative_sample_yields", "the yield is negative for ",
                "; pyhf accepts that, but other programs may not", warnings);
}

}  // namespace

void RequireRows(const Sums& sums) {
  const FitModel& model = *sums.model();
  std::vector<bool> filled(model.streams.size());
  std::vector<bool> simulated(model.channels.size());
  for (int c = 0; c < std::ssize(model.channels); ++c) {
    for (const StreamSums& own : sums.streams(c)) {
      if (own.rows == 0 && own.histogram.empty()) continue;
      filled[own.stream] = true;
      if (model.streams[own.stream].nominal) simulated[c] = true;
    }
  }
  const std::string advice = Text(
      "; check the values that select them. A 'where' keeps only those "
      "that it lists, and a cut is written as ",
      kCutExample);
  for (size_t s = 0; s < filled.size(); ++s) {
    if (filled[s]) continue;
    const Stream& stream = model.streams[s];
    Fail(Status::kInvalidData, stream.label, " has no rows from ",
         model.sources[stream.source].Quoted(),
         stream.views.front().filters.empty() ? "" : advice);
  }
  for (size_t c = 0; c < simulated.size(); ++c) {
    if (simulated[c]) continue;
    Fail(Status::kInvalidData, model.channels[c].Label(), " has no rows",
         advice);
  }
  RequireListedValues(sums);
}

Warnings CheckTotals(const FitModel& model, std::span<const double> totals) {
  constexpr double kLargestChange = 0.5;
  Mentions changed;
  for (const SampleModel& sample : model.samples) {
    const double yield = totals[sample.first_slot + kWeightSlot];
    const double squares = totals[sample.first_slot + kSquaresSlot];
    if (!std::isfinite(squares)) {
      Fail(Status::kInvalidData, "the weights of '", sample.name,
           "' are so large that their sums overflow");
    }
    // Interference may sum to nothing, but then not in every row.
    if (sample.signal && yield == 0 && squares == 0) {
      Fail(Status::kInvalidData, "the signal '", sample.name,
           "' has zero yield; check its weight and scale");
    }
    for (const Effect& effect : sample.effects) {
      if (effect.type != ModifierType::kHistoSys) continue;
      for (const int slot : {effect.up_slot, effect.down_slot}) {
        if (slot == kAbsent ||
            std::abs(totals[slot] - yield) < kLargestChange * std::abs(yield)) {
          continue;
        }
        if (totals[slot] == yield) continue;
        changed.Add(Text("'", model.parameters[effect.parameter].name,
                         "' takes '", sample.name, "' from ", yield, " to ",
                         totals[slot]));
      }
    }
  }
  if (!AllFinite(totals)) {
    Fail(Status::kInvalidData,
         "the weights of a variation, or the scores, are so large that their "
         "sums overflow");
  }
  Warnings warnings;
  changed.Warn("variation_changes_total", "",
               "; this counts as an uncertainty of the normalization, so check "
               "the variation's weights if it is not meant",
               warnings);
  for (const int parameter : model.interest) {
    const auto scaled = [&](const SampleModel& sample) {
      return std::ranges::any_of(sample.effects, [&](const Effect& effect) {
        return effect.type == ModifierType::kNormFactor &&
               effect.parameter == parameter;
      });
    };
    if (model.samples.size() > 1 &&
        std::ranges::all_of(model.samples, scaled)) {
      warnings.push_back(
          {"all_signal",
           Text("'", model.parameters[parameter].name,
                "' scales every sample, so there is no background; if there "
                "should be, list the signals in its 'samples'")});
    }
  }

  return warnings;
}

void FailOnFloors(const Channel& channel, const Floors& floors,
                  std::span<const double> totals) {
  const std::string place =
      channel.name.empty() ? "" : Text("in ", channel.Label(), ", ");
  const double yield = totals[cuts::kFloorYield];
  const double variance = totals[cuts::kFloorVariance];
  if (yield <= 0 || totals[cuts::kNetYield] <= 0) {
    Fail(Status::kInfeasible, place,
         "no bin can have a positive yield: the samples that the floors count "
         "sum to ",
         yield, ", and all samples to ", totals[cuts::kNetYield]);
  }
  Fail(Status::kInfeasible, place,
       "even one bin breaks a floor: the samples that the floors count have ",
       totals[cuts::kFloorRows], " rows, a yield of ", yield, " and ",
       yield * yield / variance, " effective rows, for min_bin_rows ",
       floors.rows, ", min_bin_weight ", floors.weight,
       " and min_bin_effective_rows ", floors.effective_rows,
       "; lower the floor, or simulate more events");
}

std::string BinWithoutYield(const Design& design) {
  const Matrix& statistics = design.chosen.statistics;
  for (int b = 0; b < statistics.rows(); ++b) {
    if (statistics(b, cuts::kYield) <= 0) return BinLabel(design, b);
  }
  return "";
}

Warnings CheckBins(const Design& design) {
  constexpr double kNoisy = 0.15;
  const FitModel& model = *design.model;
  const Assessment& chosen = design.chosen;
  RefuseEmptyOuterBins(design);
  Mentions undetermined;
  for (size_t j = 0; j < model.parameters.size(); ++j) {
    if (std::isinf(chosen.free_errors[j])) {
      undetermined.Add(Text("'", model.parameters[j].name, "'"));
    }
  }
  Mentions noisy;
  for (size_t i = 0; i < model.interest.size(); ++i) {
    const std::string& name = model.parameters[model.interest[i]].name;
    const Errors& errors = chosen.errors;
    if (std::isinf(errors.in_sample[i]) && design.searched()) {
      Fail(Status::kRefused, "the parameter '", name,
           "' cannot be measured in ", Counted(chosen.statistics.rows(), "bin"),
           " of '", ListOfNames(model.on),
           "': it changes no yield, or other free parameters change them "
           "alike; allow more bins, lower the floors or constrain the others");
    }
    if (errors.uncertainty[i] > kNoisy * errors.forecast[i] ||
        errors.in_sample[i] < (1 - kNoisy) * errors.forecast[i]) {
      noisy.Add(Text("'", name, "'"));
    }
  }
  Warnings warnings;
  undetermined.Warn("undetermined_parameters", "these bins do not determine ",
                    ", so a fit of the workspace may fail", warnings);
  noisy.Warn("noisy_simulation", "the simulation's noise moves the error of ",
             " by more than 15%; more simulated events would help most",
             warnings);
  WarnOfBins(design, warnings);
  WarnOfNegativeVariations(design, warnings);
  return warnings;
}

}  // namespace scorequant::design
