#include "base/process.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/native_process.hpp"

namespace segue {
namespace {

native::StreamFiles streamFilesIn(const TemporaryFolder& folder) {
    return {folder.path() / "input", folder.path() / "output", folder.path() / "errors"};
}

Error cannotStart(std::string_view program, const std::error_code& error) {
    return Error({.kind = DiagnosticKind::cannotStart,
                  .message = "cannot be started: " + error.message(),
                  .file = std::string(program),
                  .cure = "give the full path of the program"});
}

} // namespace

Process::Process(const ProcessRequest& request) {
    const auto files = streamFilesIn(streams_);
    writeFile(files.input, request.input);
    writeFile(files.output, "");
    writeFile(files.errors, "");
    std::error_code error;
    handle_ = native::start(request, files, error);
    if (error) {
        throw cannotStart(request.arguments.front(), error);
    }
}

Process::~Process() {
    if (handle_) {
        native::kill(*handle_);
        native::wait(*handle_);
    }
}

std::string Process::output() const {
    return readFile(streamFilesIn(streams_).output);
}

void Process::interrupt() const {
    if (handle_) {
        native::interrupt(*handle_);
    }
}

ProcessResult Process::wait() {
    if (handle_) {
        status_ = native::wait(*handle_);
        handle_.reset();
    }
    return {status_, output(), readFile(streamFilesIn(streams_).errors)};
}

ProcessResult runProcess(const ProcessRequest& request) {
    return Process(request).wait();
}

void startDetached(const std::vector<std::string>& arguments) {
    if (const auto error = native::startDetached(arguments)) {
        throw cannotStart(arguments.front(), error);
    }
}

void openInDefaultApplication(std::string_view pathOrUrl) {
    // An absolute path cannot be mistaken for an option.
    const bool isUrl = pathOrUrl.starts_with("http://") || pathOrUrl.starts_with("https://");
    const auto document =
        isUrl ? std::string(pathOrUrl) : toUtf8(std::filesystem::absolute(toPath(pathOrUrl)));
    if (const auto error = native::openDocument({}, document)) {
        throw Error({.kind = DiagnosticKind::cannotStart,
                     .message = "no default application could be started: " + error.message(),
                     .file = document,
                     .cure = "open it by hand"});
    }
}

void openInApplication(std::string_view application, const std::filesystem::path& file) {
    const auto document = toUtf8(std::filesystem::absolute(file));
    if (application.empty()) {
        openInDefaultApplication(document);
    } else if (const auto error = native::openDocument(std::string(application), document)) {
        throw cannotStart(application, error);
    }
}

} // namespace segue
