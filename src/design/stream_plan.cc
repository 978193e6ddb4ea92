#include "design/stream_plan.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "numerics/random.h"
#include "table/names.h"

namespace scorequant::design {
namespace {

// Until the number of extras is known, the slots of other streams are counted
// from here.
constexpr int kOtherStreams = 1 << 30;

template <typename T>
int PositionOrAppend(std::vector<T>& list, const T& item) {
  const auto position = std::ranges::find(list, item) - list.begin();
  if (position == std::ssize(list)) list.push_back(item);
  return static_cast<int>(position);
}

int SourceOf(const Names& files, std::string name, FitModel& model) {
  for (size_t i = 0; i < files.size(); ++i) {
    name = i == 0 ? files[i] : Text(name, ", ", files[i]);
  }
  const auto position = std::ranges::find(model.sources, name, &Source::name) -
                        model.sources.begin();
  if (position == std::ssize(model.sources)) {
    model.sources.push_back({name, files, {}, {}, {}});
  }
  return static_cast<int>(position);
}

int ColumnOf(Source& source, const std::string& name, bool text = false) {
  const int column = PositionOrAppend(source.columns, name);
  source.is_text.resize(source.columns.size(), text);
  if (source.is_text[column] != text) {
    Fail(Status::kInvalidArgument, "the column '", name, "' of ",
         source.Quoted(), " is used both as text and as a number");
  }
  return column;
}

Stream::Filter FilterOf(Source& source, const std::string& column,
                        const Condition& condition) {
  if (const Cut* cut = std::get_if<Cut>(&condition))
    return {ColumnOf(source, column), {}, *cut};
  const auto& value = std::get<KeyValue>(condition);
  const Names* texts = std::get_if<Names>(&value);
  Stream::Filter filter{ColumnOf(source, column, texts != nullptr), {}, {}};
  if (texts == nullptr) {
    filter.values = InBothPrecisions(std::get<std::vector<double>>(value));
  } else {
    for (const std::string& text : *texts) {
      filter.values.push_back(PositionOrAppend(source.texts, text));
    }
  }
  return filter;
}

// By names and not by positions, which change when samples are added.
uint64_t IdentityOf(const Stream& stream, const Source& source) {
  uint64_t hash = 0;
  const auto add_text = [&hash](const std::string& text) {
    for (const unsigned char letter : text) hash = Hash(hash, letter);
    hash = Hash(hash, text.size());
  };
  const auto add_column = [&](int column) {
    add_text(column == kAbsent ? "" : source.columns[column]);
  };
  add_text(stream.label);

  add_column(stream.weight);
  hash = Hash(hash, std::bit_cast<uint64_t>(stream.scale));
  for (const int column : stream.event_columns) add_column(column);
  for (const Stream::Extra& extra : stream.extras) {
    add_column(extra.column);
    hash = Hash(hash, extra.times_weight ? 1 : 0);
  }
  const auto add_filter = [&](const Stream::Filter& filter) {
    add_column(filter.column);
    if (filter.cut) {
      hash = Hash(Hash(hash, std::bit_cast<uint64_t>(filter.cut->lowest)),
                  std::bit_cast<uint64_t>(filter.cut->highest));
    }
    for (const double value : filter.values) {
      if (source.is_text[filter.column]) {
        add_text(source.texts[static_cast<size_t>(value)]);
      } else {
        hash = Hash(hash, std::bit_cast<uint64_t>(value));
      }
    }
  };
  for (const Stream::View& view : stream.views) {
    for (const int column : view.features) add_column(column);
    for (const Stream::Filter& filter : view.filters) add_filter(filter);
  }
  return hash;
}

}  // namespace

StreamPlan::StreamPlan(const Analysis::Sample& sample,
                       const std::string& default_source, FitModel& model)
    : sample_(sample),
      default_source_(default_source),
      model_(model),
      nominal_(Plan({})) {
  nominal_.label = Text("the sample '", sample.name, "'");
  nominal_.nominal = true;
}

Stream StreamPlan::Plan(const Analysis::Variation& variation) {
  const auto varied = [&](const std::string& column) -> const std::string& {
    const auto found = variation.columns.find(column);
    return found == variation.columns.end() ? column : found->second;
  };
  const int nominal_source = SourceOf(sample_.files, default_source_, model_);
  Stream stream;
  stream.sample = static_cast<int>(model_.samples.size());
  stream.source = variation.files.empty()
                      ? nominal_source
                      : SourceOf(variation.files, default_source_, model_);
  const bool own_files = stream.source != nominal_source;
  Source& source = model_.sources[stream.source];
  for (const Channel& channel : model_.channels) {
    Stream::View& view = stream.views.emplace_back();
    for (const std::string& feature : channel.on) {
      view.features.push_back(ColumnOf(source, varied(feature)));
    }
  }
  const std::string& weight =
      variation.weight.empty() ? varied(sample_.weight) : variation.weight;
  if (!weight.empty()) stream.weight = ColumnOf(source, weight);
  stream.scale = variation.scale.value_or(sample_.scale);
  for (size_t c = 0; c < stream.views.size(); ++c) {
    for (const auto* where :
         {&sample_.where, &std::as_const(model_.channels[c].where)}) {
      for (const auto& [column, condition] : ConditionsOfWhere(*where)) {
        stream.views[c].filters.push_back(
            FilterOf(source, varied(column), condition));
      }
    }
  }
  stream.has_event_numbers = !sample_.event.empty();
  if (stream.has_event_numbers) {
    stream.event_columns = {ColumnOf(source, sample_.event)};
    return stream;
  }
  stream.independent = own_files;
  for (const std::string& feature : model_.on) {
    stream.event_columns.push_back(
        ColumnOf(source, own_files ? varied(feature) : feature));
  }
  if (const std::string& own = own_files ? weight : sample_.weight;
      !own.empty()) {
    stream.event_columns.push_back(ColumnOf(source, own));
  }
  return stream;
}

int StreamPlan::AddExtra(Stream::Extra extra) {
  return kFirstExtraSlot + PositionOrAppend(nominal_.extras, extra);
}

int StreamPlan::AddScore(const std::string& column) {
  return AddExtra({ColumnOf(model_.sources[nominal_.source], column), true});
}

int StreamPlan::AddVariation(const Analysis::Variation& variation,
                             const std::string& name) {
  for (const auto& [column, replacement] : variation.columns) {
    PositionOrAppend(nominal_.replaced, column);
  }
  Stream stream = Plan(variation);
  stream.label = Text("the variation '", name, "' of ", nominal_.label);
  if (stream.source != nominal_.source || stream.views != nominal_.views ||
      stream.scale != nominal_.scale) {
    others_.push_back(std::move(stream));
    return kOtherStreams +
           kFirstExtraSlot * (static_cast<int>(others_.size()) - 1) +
           kWeightSlot;
  }
  if (stream.weight != nominal_.weight) return AddExtra({stream.weight, false});

  model_.warnings.push_back(
      {"variation_without_effect",
       Text(stream.label, " changes neither the weight nor '",
            ListOfNames(model_.on), "', so it has no effect")});
  return kWeightSlot;
}

void StreamPlan::Finish(SampleModel sample) {
  sample.first_slot = model_.slots;
  for (Effect& effect : sample.effects) {
    for (int* slot : {&effect.up_slot, &effect.down_slot}) {
      if (*slot == kAbsent) continue;
      if (*slot >= kOtherStreams) *slot += nominal_.slots() - kOtherStreams;
      *slot += sample.first_slot;
    }
  }
  others_.insert(others_.begin(), std::move(nominal_));
  for (Stream& stream : others_) {
    stream.first_slot = model_.slots;
    stream.identity = IdentityOf(stream, model_.sources[stream.source]);
    model_.slots += stream.slots();
    model_.streams.push_back(std::move(stream));
  }
  model_.samples.push_back(std::move(sample));
}

void AskForReplacedColumns(FitModel& model) {
  for (const Stream& stream : model.streams) {
    Source& source = model.sources[stream.source];
    for (const std::string& column : stream.replaced) {
      if (std::ranges::count(source.columns, column) == 0)
        ColumnOf(source, column);
    }
  }
}

}  // namespace scorequant::design
