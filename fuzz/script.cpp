#include "app/rendering/batch.hpp"
#include "app/script/command_line.hpp"
#include "base/temporary_folder.hpp"

#include <cstdint>
#include <cstdlib>

// The input is read as a script and as a job file. A script that was read must also be written in
// a form that reads back as the same text.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace segue;
    static const TemporaryFolder folder;
    const auto file = folder.path() / "fuzz.toml";
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    std::optional<Script> script;
    try {
        script = parseScript(text, file);
    } catch (const Error&) {
        script.reset();
    }
    if (script) {
        joinArguments(scriptArguments(*script), Shell::windows);
        const auto written = formatScript(parseScript(formatScript(*script), file));
        if (formatScript(parseScript(written, file)) != written) {
            std::abort();
        }
    }
    try {
        parseJobFile(text, file);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
