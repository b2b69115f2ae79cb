#include "base/files.hpp"
#include "capi/handles.hpp"

#include <cstdio>

namespace segue::capi {
namespace {

/// Goes by way of UTF-16 or UTF-32, because a path converts wchar_t by the locale.
std::filesystem::path fromWide(const wchar_t* text) {
    using Unicode = std::conditional_t<sizeof(wchar_t) == 2, std::u16string, std::u32string>;
    const std::wstring_view wide = text != nullptr ? text : L"";
    return Unicode(wide.begin(), wide.end());
}

std::filesystem::path findNamedBank(const MusicRenderSettings& settings) {
    const auto folder = fromWide(required(settings.bank_folder, "bank_folder"));
    auto name = fromWide(required(settings.bank_name, "bank_name"));
    if (!name.has_extension()) {
        name += ".bnk";
    }
    return findIgnoringCase(folder / name)
        .value_or(findIgnoringCase(folder / "English(US)" / name).value_or(folder / name));
}

segue_options optionsFor(const MusicRenderSettings& settings) {
    if (settings.seconds < 1) {
        throwInvalid("seconds is below 1");
    }
    segue_options options;
    // Front ends give a stream folder whether or not the project has any streams to make one.
    if (const auto streams = fromWide(settings.stream_folder);
        std::filesystem::is_directory(streams)) {
        options.source.mediaFolders.push_back(streams);
    }
    options.job.script.length = checkedSeconds(settings.seconds, "seconds");
    options.job.renderOptions.output = fromWide(required(settings.wav_path, "wav_path"));
    options.job.renderOptions.format = SampleFormat::s16;
    options.job.renderOptions.labelFor = [](const Marker& marker) {
        return marker.kind == Marker::Kind::entry ? "Entry" : "";
    };
    return options;
}

void renderMusic(const MusicRenderSettings& settings, MusicRenderProgress progress,
                 segue_report& report) {
    const segue_options options = optionsFor(settings);
    const std::string event = toUtf8(fromWide(required(settings.event_name, "event_name")));
    const Source source(findNamedBank(settings), options.source);
    report.add(source.diagnostics());
    const Progress tell = [&](double done) {
        if (progress != nullptr) {
            progress(static_cast<float>(done));
        }
        return true;
    };
    renderTarget(source, "event:" + event, options, tell, report);
}

} // namespace
} // namespace segue::capi

segue_status SEGUE_STDCALL MusicRender(const MusicRenderSettings* settings,
                                       MusicRenderProgress progress) {
    const std::unique_ptr<segue_report> report(segue_report_create());
    const segue_status status = segue::capi::guarded(report.get(), [&](segue_report& out) {
        segue::capi::renderMusic(*segue::capi::required(settings, "settings"), progress, out);
    });
    for (size_t i = 0; i < segue_report_diagnostic_count(report.get()); ++i) {
        if (const segue_diagnostic& one = report->diagnostics[i]; one.severity != SEGUE_NOTE) {
            std::fprintf(stderr, "MusicRender: %s\n", one.text);
        }
    }
    return status;
}
