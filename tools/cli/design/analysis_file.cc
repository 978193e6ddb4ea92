#include "design/analysis_file.h"

#include <toml++/toml.h>

#include <filesystem>

#include "io/error.h"

namespace scorequant::cli {
namespace {

constexpr int64_t kMostAnalysisBytes = 16 << 20;

// toml++ limits the nesting of values, but recurses over the parts of a key.
void RefuseDeepKeys(const std::string& file, std::string_view text) {
  constexpr int kMostDots = 256;
  int line = 1;
  int dots = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == ',') dots = 0;
    if (c == '.' && ++dots > kMostDots) {
      Fail(file, ", line ", line, ": a key or a name is past the limit of ",
           kMostDots, " dots");
    }
  }
}

std::string PlaceIn(const std::string& file, const toml::source_region& where) {
  return Text(file, ", line ", where.begin.line, ", column ",
              where.begin.column);
}

toml::table ParseToml(Input& input) {
  if (input.size() > kMostAnalysisBytes) {
    Fail(input.name(), " is past the limit of ", kMostAnalysisBytes >> 20,
         " MiB for an analysis file");
  }
  const std::string text = input.ReadAll();
  RefuseDeepKeys(input.name(), text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    Fail(PlaceIn(input.name(), error.source()), ": this is not valid TOML. ",
         error.description());
  }
}

class KeyWalker {
 public:
  KeyWalker(const std::string& file, AnalysisFile& result)
      : file_(file), result_(result) {}

  // A table at the top is a part of the analysis, such as a sample.
  void AddRoot(const toml::table& root) {
    for (const auto& [key, node] : root) {
      const std::string name(key.str());
      if (node.is_table()) {
        AddPart(name, *node.as_table());
      } else if (node.is_array_of_tables()) {
        for (const toml::node& part : *node.as_array()) {
          AddPart(name, *part.as_table());
        }
      } else {
        Set(name, node, key.source());
      }
    }
  }

 private:
  void At(const toml::source_region& where, const auto& call) const {
    try {
      call();
    } catch (const api::Failure& failure) {
      Fail(PlaceIn(file_, where), ": ", failure.what());
    }
  }

  void AddPart(const std::string& kind, const toml::table& part) {
    At(part.source(),
       [&] { api::Check(sq_analysis_add, result_.analysis, kind.c_str()); });
    Set(kind, part, part.source());
    if (kind == "channel") {
      result_.channels.push_back({part["name"].value_or(std::string()),
                                  part.contains("on"), part.contains("edges")});
    }
  }

  void Set(const std::string& key, const toml::node& node,
           const toml::source_region& where) const {
    if (const toml::table* table = node.as_table()) {
      for (const auto& [inner, value] : *table) {
        Set(Text(key, ".", inner.str()), value, inner.source());
      }
      return;
    }
    Names texts;
    std::vector<double> numbers;
    if (const toml::array* list = node.as_array()) {
      for (const toml::node& item : *list) Take(key, item, texts, numbers);
    } else {
      Take(key, node, texts, numbers);
    }
    At(where, [&] {
      if (numbers.empty()) return api::SetKey(result_.analysis, key, texts);
      api::Check(sq_analysis_set_doubles, result_.analysis, key.c_str(),
                 numbers.data(), std::ssize(numbers));
    });
  }

  void Take(const std::string& key, const toml::node& item, Names& texts,
            std::vector<double>& numbers) const {
    const auto refuse = [&](const char* cause) {
      Fail(PlaceIn(file_, item.source()), ": the key ", Quoted(key), " ",
           cause);
    };
    if (const auto* text = item.as_string()) {
      texts.push_back(text->get());
    } else if (item.is_boolean() && key.find(".where.") != key.npos) {
      numbers.push_back(item.value_or(false) ? 1 : 0);
    } else if (item.is_array() && key.ends_with("edges")) {
      refuse("takes a grid as in { x = [0.5, 0.8], y = [120] }");
    } else if (!item.is_number()) {
      refuse(
          "has a value that is neither text nor a number; text needs quotes");
    } else if (const auto number = item.value<double>()) {
      numbers.push_back(*number);
    } else {
      refuse("has an integer that is too large to be exact; put it in quotes");
    }
    if (!texts.empty() && !numbers.empty()) refuse("mixes text and numbers");
    if (Text(key, texts.empty() ? "" : texts.back()).find('\0') != key.npos) {
      refuse("has a NUL character");
    }
  }

  const std::string& file_;
  AnalysisFile& result_;
};

}  // namespace

bool HasTomlSuffix(const std::string& path) {
  return Lowered(path).ends_with(".toml");
}

bool HoldsToml(Input input) {
  try {
    return !ParseToml(input).empty();
  } catch (const Error&) {
    return false;
  }
}

AnalysisFile ReadAnalysisFile(Input input) {
  const toml::table root = ParseToml(input);
  AnalysisFile result{
      api::Make<api::Analysis>(sq_analysis_create), root.contains("on"), {}};
  KeyWalker(input.name(), result).AddRoot(root);
  return result;
}

std::string BesideAnalysis(const std::string& analysis_path,
                           const std::string& file) {
  // An analysis from a pipe has no folder of its own.
  const std::filesystem::path folder =
      std::filesystem::path(analysis_path).parent_path();
  const bool piped = folder == "/dev" || folder.filename() == "fd";
  const std::string path = piped ? file : (folder / file).string();
  return path == "-" ? "./-" : path;
}

}  // namespace scorequant::cli
