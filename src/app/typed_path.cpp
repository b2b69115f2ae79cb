#include "app/typed_path.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace segue {

std::filesystem::path typedPath(std::string_view text) {
    text = trim(text);
    if (text.size() > 1 && text.front() == text.back() &&
        (text.front() == '"' || text.front() == '\'')) {
        text = text.substr(1, text.size() - 2);
    }
    if (text == "~" || text.starts_with("~/")) {
        return homeFolder() / toPath(text.substr(std::min<std::size_t>(text.size(), 2)));
    }
    return toPath(text);
}

} // namespace segue
