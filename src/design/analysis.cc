#include "design/analysis.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/nearest_name.h"
#include "numerics/linear_algebra.h"

namespace scorequant::design {
namespace {

constexpr auto kModifierTypes = std::to_array<std::string_view>(
    {"normfactor", "normsys", "histosys", "linear"});

constexpr auto kShapes =
    std::to_array<std::string_view>({"edges", "grid", "tree", "cells"});

// What to write for a key that takes a table.
std::string FormOfTable(std::string_view key) {
  if (key.ends_with("where")) {
    return Text(
        R"(values, as in { process = "top", jets = [2, 3] }, or cuts, )",
        "as in ", kCutExample);
  }
  if (key.ends_with("columns"))
    return R"(replacements, as in { bdt = "bdt_up" })";
  return R"(keys, as in { name = "top" })";
}

// A key and its value, on their way to the field that they name.
class Setting {
 public:
  Setting(std::string_view key, const KeyValue& value)
      : key_(key), value_(value) {}

  // Each returns whether the key is `name`, and then sets the field.
  template <typename Field>
  bool Offer(const std::string& name, Field& field) {
    offered_.push_back(name);
    if (key_ != name) return false;
    Field read;
    Read(read);
    field = std::move(read);
    return true;
  }
  template <typename Field>
  bool Offer(const std::string& name, std::map<std::string, Field>& fields) {
    offered_.push_back(name + ".COLUMN");
    if (!key_.starts_with(name + ".")) return false;
    Field read;
    Read(read);
    fields[std::string(key_.substr(name.size() + 1))] = std::move(read);
    return true;
  }

  // The number that stands in place of a variation's table.
  bool OfferFactor(const std::string& name, std::optional<double>& factor) {
    const auto* numbers = std::get_if<std::vector<double>>(&value_);
    if (key_ == name && (numbers == nullptr || numbers->size() != 1)) {
      Fail(Status::kWrongType, "the key '", key_,
           "' takes one factor for a normsys, such as 1.1, or a table for a "
           "histosys, such as ",
           R"({ weight = "w_up" } or { columns = { bdt = "bdt_up" } })");
    }
    return Offer(name, factor);
  }

  void FailAsUnknown() const {
    for (const std::string& known : offered_) {
      if (known.starts_with(Text(key_, "."))) {
        Fail(Status::kWrongType, "the key '", key_, "' takes a table of ",
             FormOfTable(key_));
      }
      if (known == Text("channel.", key_) && key_ != "name") {
        Fail(Status::kUnknownName, "the key '", key_,
             "' belongs in a 'channel'");
      }
      if (key_.starts_with(known + ".") && !known.ends_with(".up") &&
          !known.ends_with(".down")) {
        Fail(Status::kWrongType, "the key '", known, "' takes no table");
      }
    }
    FindName(key_, offered_, "key");
  }

 private:
  template <typename List>
  const List& Values(const char* expected, bool single) const {
    const List* list = std::get_if<List>(&value_);
    if (list == nullptr || (single && list->size() != 1)) {
      Fail(Status::kWrongType, "the key '", key_, "' takes ", expected);
    }
    return *list;
  }

  void Read(Names& names) const {
    names = Values<Names>("a list of names", false);
    if (std::ranges::count(names, "") > 0) FailAsEmpty();
  }
  void Read(std::string& name) const {
    name = Values<Names>("one name", true).front();
    if (name.empty()) FailAsEmpty();
  }
  void Read(double& number) const {
    number = Values<std::vector<double>>("one number", true).front();
    RequireFinite();
  }
  void Read(ModifierType& type) const {
    type = static_cast<ModifierType>(FindName(
        Values<Names>("one name", true).front(),
        {kModifierTypes.begin(), kModifierTypes.end()}, "type of modifier"));
  }
  void Read(Shape& shape) const {
    shape = ShapeNamed(Values<Names>("one name", true).front());
  }
  void Read(std::vector<double>& numbers) const {
    if (value_ == KeyValue(Names())) return;  // An empty list has no type.
    numbers = Values<std::vector<double>>("a list of numbers", false);
    RequireFinite();
  }
  void Read(KeyValue& value) const {
    RequireFinite();
    value = value_;
  }
  template <typename Field>
  void Read(std::optional<Field>& field) const {
    Read(field.emplace());
  }

  void RequireFinite() const {
    const auto* numbers = std::get_if<std::vector<double>>(&value_);
    if (numbers != nullptr && !AllFinite(*numbers)) {
      Fail(Status::kInvalidArgument, "the key '", key_, "' must be finite");
    }
  }
  [[noreturn]] void FailAsEmpty() const {
    Fail(Status::kInvalidArgument, "the key '", key_, "' has an empty name");
  }

  std::string_view key_;
  const KeyValue& value_;
  Names offered_;
};

bool OfferSample(Setting& setting, Analysis::Sample& sample) {
  return setting.Offer("sample.name", sample.name) ||
         setting.Offer("sample.files", sample.files) ||
         setting.Offer("sample.weight", sample.weight) ||
         setting.Offer("sample.scale", sample.scale) ||
         setting.Offer("sample.event", sample.event) ||
         setting.Offer("sample.where", sample.where);
}

bool OfferVariation(Setting& setting, const std::string& side,
                    Analysis::Variation& variation) {
  return setting.OfferFactor(side, variation.factor) ||
         setting.Offer(side + ".files", variation.files) ||
         setting.Offer(side + ".weight", variation.weight) ||
         setting.Offer(side + ".scale", variation.scale) ||
         setting.Offer(side + ".columns", variation.columns);
}

bool OfferModifier(Setting& setting, Analysis::Modifier& modifier) {
  return setting.Offer("modifier.name", modifier.name) ||
         setting.Offer("modifier.type", modifier.type) ||
         setting.Offer("modifier.samples", modifier.samples) ||
         setting.Offer("modifier.value", modifier.value) ||
         setting.Offer("modifier.score", modifier.score) ||
         OfferVariation(setting, "modifier.up", modifier.up) ||
         OfferVariation(setting, "modifier.down", modifier.down);
}

bool OfferChannel(Setting& setting, Analysis::Channel& channel) {
  return setting.Offer("channel.name", channel.name) ||
         setting.Offer("channel.where", channel.where) ||
         setting.Offer("channel.on", channel.on) ||
         setting.Offer("channel.shape", channel.shape) ||
         setting.Offer("channel.bins", channel.bins) ||
         setting.Offer("channel.edges", channel.edges) ||
         setting.Offer("channel.edges", channel.grid);
}

template <typename Part>
bool OfferNewest(Setting& setting, std::vector<Part>& parts, const char* kind,
                 bool (*offer)(Setting&, Part&)) {
  if (!parts.empty()) return offer(setting, parts.back());
  if (Part unused; offer(setting, unused)) {
    Fail(Status::kInvalidArgument, "add a ", kind, " before setting its keys");
  }
  return false;
}

}  // namespace

std::string_view NameOf(ModifierType type) {
  return kModifierTypes.at(static_cast<size_t>(type));
}

std::string_view NameOf(Shape shape) {
  return kShapes.at(static_cast<size_t>(shape));
}

Shape ShapeNamed(std::string_view name) {
  return static_cast<Shape>(
      FindName(name, {kShapes.begin(), kShapes.end()}, "shape"));
}

void Analysis::Add(std::string_view part) {
  if (part == "sample") {
    samples.emplace_back();
  } else if (part == "modifier") {
    modifiers.emplace_back();
  } else if (part == "channel") {
    channels.emplace_back();
  } else {
    Fail(Status::kUnknownName, "there is no part of an analysis '",
         Shortened(part),
         "'; a process is a 'sample', a parameter or a systematic is a "
         "'modifier', and a region is a 'channel'");
  }
}

void Analysis::Set(std::string_view key, const KeyValue& value) {
  Setting setting(key, value);
  const bool known =
      setting.Offer("on", on) || setting.Offer("interest", interest) ||
      setting.Offer("class", classes.column) ||
      setting.Offer("class_names", classes.names) ||
      setting.Offer("signal_class", classes.signals) ||
      setting.Offer("weight", classes.weight) ||
      setting.Offer("files", classes.files) ||
      OfferNewest(setting, samples, "sample", OfferSample) ||
      OfferNewest(setting, modifiers, "modifier", OfferModifier) ||
      OfferNewest(setting, channels, "channel", OfferChannel);
  if (!known) setting.FailAsUnknown();
}

std::string Shortened(std::string_view name) {
  constexpr size_t kEnd = 50;
  if (name.size() <= 2 * kEnd + 5) return std::string(name);
  const auto letter_at = [&](size_t at) {  // Not within a UTF-8 sequence.
    while (at > 0 && (static_cast<unsigned char>(name[at]) & 0xc0) == 0x80)
      --at;
    return at;
  };
  return Text(name.substr(0, letter_at(kEnd)), " ... ",
              name.substr(letter_at(name.size() - kEnd)));
}

int FindName(std::string_view name, const Names& names, std::string_view what,
             Status status) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  std::string message = Text("there is no ", what, " '", Shortened(name), "'");
  if (!names.empty()) {
    const std::vector<std::string_view> views(names.begin(), names.end());
    message +=
        Text("; did you mean '", Shortened(NearestName(name, views)), "'?");
  }
  Fail(status, message);
}

}  // namespace scorequant::design
