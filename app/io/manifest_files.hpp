#pragma once

#include <functional>

#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {

/// An error or a warning about a file.
struct Remark {
  enum class Level { Error, Warning };

  Level level = Level::Error;
  std::string file;
  /// Zero if it is about the whole file.
  std::size_t line = 0;
  /// Such as `Job "train"`. This and the field may be empty.
  std::string object;
  Problem problem;

  std::string text() const;
};

using Remarks = std::function<void(const Remark&)>;
/// Prints a warning, and throws an error as BadInput.
void stop_at_error(const Remark& remark);

struct Manifest {
  std::string file;
  /// For a custom resource, `kind->type` is set only if its CRD is among the files.
  std::shared_ptr<const Kind> kind;
  Json document;
  /// The file's text, and the document's place in it.
  std::shared_ptr<YamlSource> source;
  std::string place;

  Remark remark(Problem problem, Remark::Level level = Remark::Level::Error) const;
};

/// The documents of some files, and of the .yaml, .yml and .json files of some folders, with lists unpacked.
/// They have no `kind` yet.
std::vector<Manifest> read_documents(const std::vector<std::string>& paths, const Remarks& remarks);

}  // namespace oncue
