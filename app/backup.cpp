#include "app/backup.hpp"

#include <fmt/core.h>

#include "actors/api_server/storage.hpp"
#include "app/data_folder.hpp"
#include "app/output.hpp"

namespace oncue {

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

}  // namespace oncue
