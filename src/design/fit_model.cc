#include "design/fit_model.h"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "design/channels.h"
#include "design/double_counting.h"
#include "design/stream_plan.h"
#include "information/signal_classes.h"
#include "numerics/random.h"
#include "table/names.h"

namespace scorequant::design {
namespace {

using enum ModifierType;

template <typename... Parts>
void Insist(bool condition, const Parts&... parts) {
  if (!condition) Fail(Status::kInvalidArgument, parts...);
}

template <typename Part>
Names NamesOf(const std::vector<Part>& parts) {
  Names names;
  names.reserve(parts.size());
  for (const Part& part : parts) names.push_back(part.name);
  return names;
}

// Those that were asked for, or else those that are named like a signal.
Names SignalClasses(const Analysis::Classes& classes) {
  Names signals;
  for (const std::string& wanted : classes.signals) {
    const auto found =
        MatchAllNames({&wanted, 1}, classes.names, Likeness::kStem);
    const std::string& name =
        classes.names[found ? found->front()
                            : FindName(wanted, classes.names, "class")];
    Insist(std::ranges::count(signals, name) == 0, "'signal_class' names '",
           name, "' twice");
    signals.push_back(name);
  }
  if (!signals.empty()) return signals;
  for (const int named : NamedSignals(classes.names)) {
    signals.push_back(classes.names[named]);
  }
  Insist(!signals.empty(), "'class' needs 'signal_class', among ",
         ListOfNames(classes.names));
  return signals;
}

// A sample for each class, and a normfactor for each signal.
void ExpandClasses(Analysis& analysis) {
  const Analysis::Classes& classes = analysis.classes;
  if (classes.column.empty()) {
    Insist(classes.names.empty() && classes.signals.empty() &&
               classes.weight.empty() && classes.files.empty(),
           "'class_names', 'signal_class', 'weight' and 'files' go with "
           "'class'; a sample has its own 'weight' and 'files'");
    return;
  }
  Insist(analysis.samples.empty(), "give either 'class' or samples, not both");
  Insist(!classes.names.empty(), "'class' needs 'class_names'");
  for (const std::string& name : classes.names) {
    Analysis::Sample& sample = analysis.samples.emplace_back();
    sample.name = name;
    sample.files = classes.files;
    sample.weight = classes.weight;
    sample.where[classes.column] = Names{name};
  }
  const bool all_of_interest = analysis.interest.empty();
  for (const std::string& signal : SignalClasses(classes)) {
    Analysis::Modifier& factor = analysis.modifiers.emplace_back();
    factor.name = "mu_" + signal;
    factor.type = kNormFactor;
    factor.samples = {signal};
    if (all_of_interest) analysis.interest.push_back(factor.name);
  }
}

// Whether the factors look like 0.1 or 10 for 10%. A `down` on the other side
// of 1 shows that they are meant.
bool LookLikeSizes(double up, std::optional<double> down) {
  const double other = down.value_or(up);
  return std::max(up, other) <= 0.5 || std::min(up, other) >= 3;
}

// Returns the modifier's type.
ModifierType CheckModifier(const Analysis::Modifier& modifier,
                           const Names& samples) {
  Insist(!modifier.name.empty(), "a modifier has no 'name'");
  const std::string named = Text("the modifier '", modifier.name, "'");
  Insist(modifier.type.has_value(), named,
         " needs a 'type': normfactor, normsys, histosys or linear");
  const ModifierType type = modifier.type.value_or(kNormFactor);
  const auto only_for = [&](bool given, ModifierType owner, const char* key) {
    Insist(!given || type == owner, named, " is a ", NameOf(type), ", but ",
           key, " is for a ", NameOf(owner));
  };
  const auto& [up, down] = std::tie(modifier.up, modifier.down);
  only_for(modifier.value.has_value(), kNormFactor, "'value'");
  only_for(!modifier.score.empty(), kLinear, "'score'");
  only_for(up.factor || down.factor, kNormSys, "a number as 'up' or 'down'");
  only_for(up.HasRows() || down.HasRows(), kHistoSys,
           "a variation as 'up' or 'down'");
  Insist(type != kLinear || !modifier.score.empty(), named, " needs a 'score'");
  Insist(type != kHistoSys || up.HasRows(), named,
         " needs 'up', with 'weight', 'columns' or 'files'");
  Insist(type != kNormSys ||
             (up.factor.value_or(0) > 0 && down.factor.value_or(1) > 0),
         named, " needs positive factors as 'up' and 'down', such as 1.1");
  Insist(!up.factor || !LookLikeSizes(*up.factor, down.factor), named,
         " would multiply the yield by ", up.factor.value_or(1),
         "; 10% is up = 1.1, and a change this large needs a 'down' on the "
         "other side of 1");
  if (modifier.samples) {
    Insist(!modifier.samples->empty(), named,
           " has no samples; leave 'samples' out for all of them");
    for (const std::string& sample : *modifier.samples) {
      FindName(sample, samples, "sample");
    }
  }
  return type;
}

// The type and the parameter of each modifier. Those of one name share one.
std::vector<Effect> AddParameters(const Analysis& analysis, FitModel& model) {
  const Names samples = NamesOf(analysis.samples);
  std::vector<Effect> effects;
  std::set<int> valued;
  for (const Analysis::Modifier& modifier : analysis.modifiers) {
    const ModifierType type = CheckModifier(modifier, samples);
    const bool free = type == kNormFactor || type == kLinear;
    const int index = static_cast<int>(
        std::ranges::find(model.parameters, modifier.name, &Parameter::name) -
        model.parameters.begin());
    if (index == std::ssize(model.parameters)) {
      model.parameters.push_back(
          {modifier.name, free, type, type == kNormFactor ? 1.0 : 0.0});
    }
    Parameter& parameter = model.parameters[index];
    Insist(parameter.type == type || (!free && !parameter.free), "a ",
           NameOf(parameter.type), " and a ", NameOf(type),
           " cannot share the name '", modifier.name, "'");
    if (modifier.value) {
      Insist(valued.insert(index).second || parameter.value == *modifier.value,
             "the modifiers named '", modifier.name, "' differ in 'value'");
      parameter.value = *modifier.value;
    }
    effects.push_back({type, index});
  }
  return effects;
}

void AddInterest(const Names& interest, FitModel& model) {
  const Names parameters = model.ParameterNames();
  for (const std::string& name : interest) {
    Insist(std::ranges::count(interest, name) == 1, "'interest' names '", name,
           "' twice");
    model.interest.push_back(FindName(name, parameters, "modifier"));
  }
  if (!interest.empty()) return;
  for (int j = 0; j < std::ssize(parameters); ++j) {
    if (model.parameters[j].free) model.interest.push_back(j);
  }
  Insist(model.interest.size() == 1,
         "'interest' must name the parameter to measure, such as the "
         "normfactor of the signal");
}

void AddSample(const Analysis& analysis, const Analysis::Sample& sample,
               const std::vector<Effect>& effects, FitModel& model) {
  const std::string source =
      analysis.classes.column.empty() ? sample.name : "rows";
  StreamPlan plan(sample, source, model);
  SampleModel made;
  made.name = sample.name;
  std::set<std::pair<int, ModifierType>> seen;
  for (size_t m = 0; m < effects.size(); ++m) {
    const Analysis::Modifier& modifier = analysis.modifiers[m];
    if (modifier.samples &&
        std::ranges::count(*modifier.samples, sample.name) == 0) {
      continue;
    }
    Effect& effect = made.effects.emplace_back(effects[m]);
    Insist(seen.emplace(effect.parameter, effect.type).second, "the ",
           NameOf(effect.type), " '", modifier.name,
           "' is given twice for the sample '", sample.name, "'");
    switch (effect.type) {
      case kNormFactor:
        made.factor *= model.parameters[effect.parameter].value;
        made.signal |= std::ranges::count(model.interest, effect.parameter) > 0;
        break;
      case kNormSys:
        effect.up = modifier.up.factor.value_or(1);
        effect.down = modifier.down.factor.value_or(1 / effect.up);
        break;
      case kHistoSys:
        effect.up_slot = plan.AddVariation(modifier.up, modifier.name + " up");
        if (modifier.down.HasRows()) {
          effect.down_slot =
              plan.AddVariation(modifier.down, modifier.name + " down");
        }
        break;
      case kLinear:
        effect.up_slot = plan.AddScore(modifier.score);
        break;
    }
  }
  plan.Finish(std::move(made));
}

}  // namespace

std::string Channel::Label() const {
  return name.empty() ? "the analysis" : Text("the channel '", name, "'");
}

Names FitModel::ChannelNames() const { return NamesOf(channels); }

bool FitModel::HasBackground() const {
  return !std::ranges::all_of(samples, &SampleModel::signal);
}

bool FitModel::HasWeights() const {
  return std::ranges::any_of(streams, [](const Stream& stream) {
    return stream.nominal && (stream.weight != kAbsent || stream.scale != 1);
  });
}

Names FitModel::SampleNames() const { return NamesOf(samples); }

Names FitModel::ParameterNames() const { return NamesOf(parameters); }

std::vector<double> FitModel::NominalValues() const {
  std::vector<double> values;
  values.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    values.push_back(parameter.value);
  }
  return values;
}

uint64_t FitModel::Fingerprint() const {
  uint64_t hash = 0;
  const auto add = [&hash](std::initializer_list<double> numbers) {
    for (const double number : numbers) {
      hash = Hash(hash, std::bit_cast<uint64_t>(number));
    }
  };
  for (const Stream& stream : streams) hash = Hash(hash, stream.identity);
  for (const Channel& channel : channels) {
    hash = Hash(Hash(hash, channel.most_bins),
                channel.shape ? static_cast<int>(*channel.shape) : -1);
    if (!channel.edges) continue;
    for (const std::vector<double>& own : *channel.edges) {
      hash = Hash(hash, own.size());
      for (const double edge : own) add({edge});
    }
  }
  for (const int parameter : interest) hash = Hash(hash, parameter);
  for (const SampleModel& sample : samples) {
    for (const Effect& effect : sample.effects) {
      hash = Hash(Hash(hash, effect.parameter), static_cast<int>(effect.type));
      hash = Hash(Hash(hash, effect.up_slot), effect.down_slot);
      add({effect.up, effect.down, parameters[effect.parameter].value});
    }
  }
  return hash;
}

FitModel CheckAnalysis(Analysis analysis) {
  FitModel model;
  AddChannels(analysis, model);
  ExpandClasses(analysis);
  Insist(!analysis.samples.empty(), "the analysis has no sample");
  const Names samples = NamesOf(analysis.samples);
  for (const Analysis::Sample& sample : analysis.samples) {
    Insist(!sample.name.empty(), "a sample has no 'name'");
    Insist(std::ranges::count(samples, sample.name) == 1,
           "two samples are named '", sample.name, "'");
  }

  const std::vector<Effect> effects = AddParameters(analysis, model);
  AddInterest(analysis.interest, model);

  for (const Analysis::Sample& sample : analysis.samples) {
    AddSample(analysis, sample, effects, model);
  }
  AskForReplacedColumns(model);
  RefuseDoubleCounting(analysis, model);
  if (!analysis.classes.column.empty()) {
    model.sources.front().class_column =
        model.streams.front().views.front().filters.front().column;
  }
  return model;
}

}  // namespace scorequant::design
