#include "io/python_table.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "files/draft.h"
#include "io/frames.h"

namespace scorequant::cli {
namespace {

// One process serves every table. It ends when its input does.
class PythonServer {
 public:
  explicit PythonServer(const char* python) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      FailSystem("cannot start ", python);
    }
    socket_ = File(fdopen(ends[0], "rb"), std::fclose);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    // Nothing that it prints may mix with the command's results.
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    // -P keeps the working folder's modules from being imported.
    std::array<const char*, 5> words = {python, "-P", "-m",
                                        "libscorequant._server", nullptr};
    const int status = posix_spawn(&process_, python, &actions, nullptr,
                                   const_cast<char**>(words.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    errno = status;
    if (status != 0) FailSystem("cannot start ", python);
  }
  PythonServer(const PythonServer&) = delete;
  PythonServer& operator=(const PythonServer&) = delete;
  ~PythonServer() {
    socket_.reset();
    waitpid(process_, nullptr, 0);
  }

  // The request's second text is the table's path.
  Frame Ask(const Frame& request) const {
    const std::string bytes = BytesOf(request);
    const bool sent = Uninterrupted([&] {
                        return send(fileno(socket_.get()), bytes.data(),
                                    bytes.size(), MSG_NOSIGNAL);
                      }) == std::ssize(bytes);
    auto answer = sent ? ReadFrame(socket_.get()) : std::nullopt;
    if (!answer) Fail("Python stopped while it read ", request.texts[1]);
    if (answer->texts.at(0) == "error") Fail(answer->texts.at(1));
    return std::move(*answer);
  }

 private:
  File socket_;
  pid_t process_ = 0;
};

const PythonServer& ServerFor(const std::string& path) {
  const char* python = std::getenv("SCOREQUANT_PYTHON");
  if (python == nullptr) {
    Fail(path,
         " is a ROOT, Parquet or HDF5 file; to read it, install the Python "
         "package libscorequant and run 'python -m libscorequant' with the "
         "same flags");
  }
  static const PythonServer server(python);
  return server;
}

class PythonTable : public TableReader {
 public:
  PythonTable(const Input& input, const PythonServer& server)
      : server_(server), bytes_(input.size()) {
    file_ = input.name();
    const Frame header = server_.Ask({{"names", file_}});
    names_.assign(header.texts.begin() + 1, header.texts.end());
    width_ = static_cast<int>(names_.size());
  }

  std::string PlaceOf(int64_t position) const override {
    return Text(file_, ", row ", position, " (from 0)");
  }

  int64_t bytes_read() const override {
    return static_cast<int64_t>(static_cast<double>(bytes_) *
                                static_cast<double>(row_) / rows_);
  }

 private:
  // The answer has the numbers by column, then each text's place among the
  // frame's texts, and last the table's length.
  void Fetch(const ColumnChoice& choice) {
    Frame request{{"rows", file_},
                  {static_cast<double>(row_),
                   static_cast<double>(choice.numbers.size())}};
    for (const Columns* columns : {&choice.numbers, &choice.texts}) {
      for (const int column : *columns) request.texts.push_back(names_[column]);
    }
    block_ = server_.Ask(request);
    rows_ = std::max(block_.numbers.back(), 1.0);
    const int64_t columns = std::ssize(request.texts) - 2;
    block_start_ = row_;
    block_rows_ = (std::ssize(block_.numbers) - 1) / std::max(columns, {1});
    chosen_ = choice;
  }

  void Fill(const ColumnChoice& choice, RowBatch& batch,
            int64_t most) override {
    if (row_ == block_start_ + block_rows_ ||
        choice.numbers != chosen_.numbers || choice.texts != chosen_.texts) {
      Fetch(choice);
    }
    for (; row_ < block_start_ + block_rows_ && batch.rows() < most; ++row_) {
      batch.positions.push_back(row_);
      int64_t at = row_ - block_start_;
      for (const int column : choice.numbers) {
        const double value =
            block_.numbers[std::exchange(at, at + block_rows_)];
        if (!choice.keeps_missing && !std::isfinite(value)) {
          FailAt(row_, column, Text(value, " is not finite"));
        }
        batch.numbers.push_back(value);
      }
      for (size_t k = 0; k < choice.texts.size(); ++k, at += block_rows_) {
        batch.texts.push_back(
            block_.texts.at(static_cast<size_t>(block_.numbers[at])));
      }
    }
  }

  const PythonServer& server_;
  int64_t bytes_;
  double rows_ = 1;
  int64_t row_ = 0;  // The next one.
  ColumnChoice chosen_;
  Frame block_;
  int64_t block_start_ = 0;
  int64_t block_rows_ = 0;
};

}  // namespace

std::string FileOfTable(const std::string& path) {
  for (const std::string_view suffix : {".root:", ".h5:", ".hdf5:"}) {
    const size_t at = path.find(suffix);
    if (at != path.npos) return path.substr(0, at + suffix.size() - 1);
  }
  return path;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): other formats keep it.
std::unique_ptr<TableReader> OpenPythonTable(Input input) {
  return std::make_unique<PythonTable>(input, ServerFor(input.name()));
}

RootHistogram ReadRootHistogram(const std::string& path) {
  const std::vector<double> all =
      ServerFor(path).Ask({{"histogram", path}}).numbers;
  const auto bins = std::ssize(all) / 3;
  const auto yields = all.begin() + bins + 1;
  return {{all.begin(), yields},
          {yields, yields + bins},
          {yields + bins, all.end()}};
}

}  // namespace scorequant::cli
