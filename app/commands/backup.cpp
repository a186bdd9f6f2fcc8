#include <fmt/core.h>

#include "actors/api_server/storage/storage.hpp"
#include "app/commands/commands.hpp"
#include "app/io/data_folder.hpp"
#include "app/io/output.hpp"

namespace oncue {
namespace {

struct BackupOptions {
  std::string data;
  std::string target;
};

int back_up(const BackupOptions& options) {
  namespace fs = std::filesystem;
  const auto store = fs::path(options.data) / store_name;
  if (std::error_code error; !fs::exists(store, error))
    throw BadInput(fmt::format("--data {}: {}; name the folder that `oncue serve` uses", options.data,
                               error ? error.message() : "it has no store"));
  if (std::error_code ignored; fs::exists(fs::path(options.target) / store_name, ignored))
    throw BadInput(fmt::format("--to {}: it has a store already; name a new folder", options.target));
  const DataFolder folder(options.target, "--to");
  const auto objects = copy_sqlite_storage(store, folder.path() / store_name);
  fmt::print("Copied {} objects. To start from the copy: oncue serve --data {}\n", objects,
             printable(options.target));
  return 0;
}

}  // namespace

void add_backup_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "backup", "Copy the store of oncue serve, even while it runs",
                  "oncue backup --data ./plane --to ./copy", back_up);
  command.add_option("--data", options.data, "The folder that it uses")->required()->type_name("DIR");
  command.add_option("--to,to", options.target, "A new folder, from which oncue serve can start")
      ->required()
      ->type_name("DIR");
}

}  // namespace oncue
