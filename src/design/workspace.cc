#include "design/workspace.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/json_writer.h"
#include "design/yields.h"

namespace scorequant::design {
namespace {

// `name`, lengthened until it is not among `taken`, which it joins.
std::string UnusedName(std::string name, Names& taken) {
  while (std::ranges::count(taken, name) > 0) name += '_';
  taken.push_back(name);
  return name;
}

// For one channel. The free parameters are those of them all.
class WorkspaceWriter {
 public:
  WorkspaceWriter(const FitModel& model, const Assessment& bins, int channel,
                  JsonWriter& json)
      : model_(model),
        bins_(bins),
        first_(bins.FirstBin(channel)),
        count_(BinsOf(bins.rules[channel])),
        json_(json) {}

  void WriteAsimovData() const {
    json_.Key("data").List([&] {
      for (int b = 0; b < count_; ++b)
        json_.Value(bins_.statistics(first_ + b, cuts::kYield));
    });
  }

  void WriteSamples(const std::string& channel) const {
    const std::string staterror = StatErrorName(channel);
    Names names = model_.SampleNames();
    for (const SampleModel& sample : model_.samples) {
      WriteSample(sample.name, sample.first_slot + kWeightSlot, [&] {
        for (const Effect& effect : sample.effects) {
          if (effect.type != ModifierType::kLinear)
            WriteModifier(sample, effect);
        }
        std::vector<double> errors = Column(sample.first_slot + kSquaresSlot);
        for (double& error : errors) error = std::sqrt(error);
        json_.NamedObject(staterror, [&] {
          json_.Member("type", "staterror");
          json_.Member("data", errors);
        });
      });
      for (const Effect& effect : sample.effects) {
        if (effect.type != ModifierType::kLinear) continue;
        const std::string& parameter = model_.parameters[effect.parameter].name;
        WriteDerivative(UnusedName(sample.name + "_" + parameter, names),
                        sample, effect);
      }
    }
  }

  void WriteFreeSettings() const {
    for (int j = 0; j < std::ssize(model_.parameters); ++j) {
      const Parameter& parameter = model_.parameters[j];
      if (!parameter.free) continue;
      json_.NamedObject(parameter.name, [&] {
        json_.Member("inits", std::array{parameter.value});
        json_.Key("bounds").List([&] { json_.Value(Bounds(j).row(0)); });
      });
    }
  }

  // By itself, pyhf takes the relative error of a bin before any normfactor.
  void WriteStatErrorSettings(const std::string& channel) const {
    constexpr double kNarrowest = 1e-6;  // pyhf divides by the width.
    if (std::ranges::count(model_.samples, 1.0, &SampleModel::factor) ==
        std::ssize(model_.samples)) {
      return;
    }
    std::vector<double> widths(count_);
    for (int b = 0; b < count_; ++b) {
      const std::span<const double> bin = bins_.statistics.row(first_ + b);
      widths[b] =
          std::max(std::sqrt(bin[cuts::kFirstGroup + 2]) / bin[cuts::kYield],
                   kNarrowest);
    }
    json_.NamedObject(StatErrorName(channel), [&] {
      json_.Member("sigmas", widths);
      json_.Key("fixed").Boolean(false);
    });
  }

 private:
  std::string StatErrorName(const std::string& channel) const {
    Names parameters = model_.ParameterNames();
    return UnusedName("staterror_" + channel, parameters);
  }

  std::vector<double> Column(int slot) const {
    std::vector<double> column(count_);
    for (int b = 0; b < std::ssize(column); ++b) {
      column[b] = bins_.slot_sums(first_ + b, slot);
    }
    return column;
  }

  void WriteSample(const std::string& name, int slot,
                   const auto& write_modifiers) const {
    json_.NamedObject(name, [&] {
      json_.Member("data", Column(slot));
      json_.Key("modifiers").List(write_modifiers);
    });
  }

  // pyhf has no free shape, so the derivative is a sample of its own.
  void WriteDerivative(const std::string& name, const SampleModel& sample,
                       const Effect& linear) const {
    WriteSample(name, linear.up_slot, [&] {
      for (const Effect& effect : sample.effects) {
        if (effect.type == ModifierType::kNormFactor ||
            effect.type == ModifierType::kNormSys) {
          WriteModifier(sample, effect);
        }
      }
      WriteModifier(sample, linear);
    });
  }

  void WriteModifier(const SampleModel& sample, const Effect& effect) const {
    const Parameter& parameter = model_.parameters[effect.parameter];
    json_.NamedObject(parameter.name, [&] {
      json_.Member("type", NameOf(parameter.free ? ModifierType::kNormFactor
                                                 : effect.type));
      json_.Key("data");
      if (parameter.free) return json_.Value(nullptr);
      json_.Object([&] {
        if (effect.type == ModifierType::kNormSys) {
          json_.Member("hi", effect.up);
          json_.Member("lo", effect.down);
          return;
        }
        std::vector<double> down(count_);
        for (int b = 0; b < std::ssize(down); ++b) {
          down[b] = DownYield(sample, effect, bins_.slot_sums.row(first_ + b));
        }
        json_.Member("hi_data", Column(effect.up_slot));
        json_.Member("lo_data", down);
      });
    });
  }

  // Ten errors each way, as far as this parameter alone keeps the yields
  // positive. A background's normfactor has pyhf's usual range of 0 to 10 where
  // that is wide enough: a bound within two errors would distort what Minuit
  // reports. A signal may be absent, so its fit must be free to go below 0.
  Matrix Bounds(int index) const {
    constexpr double kErrors = 10;
    constexpr double kOfYield = 0.99;
    const Parameter& parameter = model_.parameters[index];
    const double error =
        std::isinf(bins_.free_errors[index]) ? 1 : bins_.free_errors[index];
    double room_below = kInfinity;
    double room_above = kInfinity;
    for (int b = 0; b < bins_.statistics.rows(); ++b) {
      const std::span<const double> bin = bins_.statistics.row(b);
      const double slope = bin.last(model_.parameters.size())[index];
      if (slope == 0) continue;
      double& side = slope > 0 ? room_below : room_above;
      side = std::min(side, kOfYield * bin[cuts::kYield] / std::abs(slope));
    }
    Matrix bounds(1, 2);
    bounds(0, 0) = parameter.value - std::min(room_below, kErrors * error);
    bounds(0, 1) = parameter.value + std::min(room_above, kErrors * error);
    if (parameter.type == ModifierType::kNormFactor && parameter.value >= 0) {
      if (std::ranges::count(model_.interest, index) > 0) {
        bounds(0, 0) = std::max(parameter.value - room_below, -kErrors * error);
      } else if (parameter.value >= 2 * error) {
        bounds(0, 0) = 0;
      }
      bounds(0, 0) = std::min(bounds(0, 0), 0.0);
      bounds(0, 1) = std::max({bounds(0, 1), 10.0, 2 * parameter.value});
    }
    return bounds;
  }

  const FitModel& model_;
  const Assessment& bins_;
  int first_;
  int count_;
  JsonWriter& json_;
};

}  // namespace

std::optional<std::string> DesignWorkspace(const FitModel& model,
                                           const Assessment& bins,
                                           const Names& channels) {
  for (int b = 0; b < bins.statistics.rows(); ++b) {
    if (bins.statistics(b, cuts::kYield) <= 0) return std::nullopt;
  }
  JsonWriter json;
  const auto write_channels = [&](const auto& write) {
    json.List([&] {
      for (int c = 0; c < std::ssize(model.channels); ++c) {
        const std::string& name = channels[c];
        json.NamedObject(
            name, [&] { write(WorkspaceWriter(model, bins, c, json), name); });
      }
    });
  };
  json.Object([&] {
    json.Key("channels");
    write_channels([&](const WorkspaceWriter& writer, const std::string& name) {
      json.Key("samples").List([&] { writer.WriteSamples(name); });
    });
    json.Key("observations");
    write_channels([](const WorkspaceWriter& writer, const std::string&) {
      writer.WriteAsimovData();
    });
    json.Key("measurements").List([&] {
      for (const int parameter : model.interest) {
        const std::string& name = model.parameters[parameter].name;
        json.NamedObject(name, [&] {
          json.Key("config").Object([&] {
            json.Member("poi", name);
            json.Key("parameters").List([&] {
              WorkspaceWriter(model, bins, 0, json).WriteFreeSettings();
              for (int c = 0; c < std::ssize(model.channels); ++c) {
                WorkspaceWriter(model, bins, c, json)
                    .WriteStatErrorSettings(channels[c]);
              }
            });
          });
        });
      }
    });
    json.Member("version", "1.0.0");
  });
  return json.Finish();
}

}  // namespace scorequant::design
