#include "server/content/documents.h"

#include "shared/data_file/data_file.h"

namespace statecraft {

std::optional<Node> ReadJsonOrXml(const std::filesystem::path& path, Place named_at,
                                  Problems& problems) {
  constexpr size_t kLargestFile = size_t{256} << 20;
  std::optional<std::string> text = ReadContentFile(path, kLargestFile, named_at, problems);
  if (!text) return std::nullopt;
  // By content, as either syntax is saved under the other's endings.
  const bool xml = text->find('<') < text->find_first_of("{[");
  const Place file = problems.StartOf(path.string());
  return xml ? ParseTiledXml(*text, file, problems) : ParseJson(std::move(*text), file, problems);
}

}  // namespace statecraft
