#include "reports/reports.hpp"

#include "app/outputs/named_output.hpp"
#include "base/files.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace segue {
namespace {

/// XML has no way to write most control characters.
std::string xmlText(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, ' ');
    return text;
}

std::string accountOf(const Finding& finding) {
    std::string text = fmt::format("{}: {}\n", nameOf(finding.severity), describe(finding));
    for (const std::string& line : {finding.rule, finding.measurement, finding.command}) {
        text += line.empty() ? "" : line + "\n";
    }
    return xmlText(text + "id " + finding.id() + (finding.accepted ? ", accepted\n" : "\n"));
}

class Suite {
public:
    Suite(pugi::xml_node parent, const std::string& name, std::optional<Severity> failOn)
        : node_(parent.append_child("testsuite")), failOn_(failOn) {
        node_.append_attribute("name") = xmlText(name).c_str();
        for (const char* count : {"tests", "failures", "errors", "skipped"}) {
            node_.append_attribute(count) = 0;
        }
    }

    void beginCase(std::string_view group, const std::string& name) {
        case_ = node_.append_child("testcase");
        case_.append_attribute("classname") = std::string(group).c_str();
        case_.append_attribute("name") = xmlText(name).c_str();
        count("tests");
    }

    /// `outcome` is "failure", "error" or "skipped", of which a case has at most one.
    pugi::xml_node mark(const char* outcome, const char* total, const std::string& message) {
        pugi::xml_node child = case_.child(outcome);
        if (!child) {
            child = case_.prepend_child(outcome);
            child.append_attribute("message") = xmlText(message).c_str();
            count(total);
        }
        return child;
    }

    void add(const Finding& finding, Severity severity, const std::string& message) {
        pugi::xml_node holder = case_.child("system-out");
        if (failOn_ && severity >= *failOn_ && !finding.accepted) {
            holder = mark("failure", "failures", message);
            if (!holder.attribute("type")) {
                holder.append_attribute("type") = nameOf(finding.kind).data();
            }
        } else if (!holder) {
            holder = case_.append_child("system-out");
        }
        holder.append_child(pugi::node_pcdata).set_value(accountOf(finding).c_str());
    }

private:
    void count(const char* name) { node_.attribute(name) = node_.attribute(name).as_int() + 1; }

    pugi::xml_node node_;
    pugi::xml_node case_;
    std::optional<Severity> failOn_;
};

void addSuite(pugi::xml_node root, const CheckReport& report, std::optional<Severity> failOn) {
    Suite suite(root, report.source, failOn);
    for (const JudgedSeam& seam : report.seams) {
        suite.beginCase(nameOf(seam.seam.kind), fmt::format("{} [{}]", seam.title, seam.id));
        if (!seam.missingMedia.empty()) {
            suite.mark("skipped", "skipped",
                       "not judged: " + seam.missingMedia.front() + " cannot be heard");
        }
        for (std::size_t index = 0; index < seam.faults.size(); ++index) {
            const Fault& fault = seam.faults[index];
            suite.add(report.findings[seam.findings[index]], fault.severity,
                      fault.message + ": " + fault.measurement);
        }
    }
    for (const Finding& finding : report.findings) {
        if (!report.isOfSeams(finding)) {
            suite.beginCase("settings", fmt::format("{} {} [{}]", nameOf(finding.kind),
                                                    finding.object, finding.id()));
            suite.add(finding, finding.severity, finding.message);
        }
    }
}

} // namespace

std::string checkJunit(const CheckResult& result, std::optional<Severity> failOn) {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("testsuites");
    root.append_attribute("name") = "segue check";
    for (const CheckReport& report : result.reports) {
        addSuite(root, report, failOn);
    }
    for (const Diagnostic& failure : result.failures) {
        Suite suite(root, failure.file, failOn);
        suite.beginCase("source", failure.file);
        suite.mark("error", "errors", describe(failure));
    }
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

void voidJunit(const std::filesystem::path& path) {
    requireRoomFor(OutputKind::junit, path);
    if (std::error_code error; std::filesystem::exists(path, error)) {
        writeFile(path, checkJunit({.failures = {{.message = "the check did not finish",
                                                  .file = "segue check"}}},
                                   {}));
    }
}

} // namespace segue
