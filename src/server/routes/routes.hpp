#pragma once

#include "reports/json.hpp"
#include "server/http.hpp"
#include "server/page_state.hpp"

namespace segue::server {

/// Answers a request that the Guard has let in, for the path below its root. A failure becomes a
/// reply with a diagnostic under "error".
Reply route(PageState& page, std::string_view path, const Request& request);

struct Route {
    std::string_view method;
    std::string_view path;
    /// The arguments are a POST's body, or a GET's query with all its values as text.
    Reply (*answer)(PageState& page, const Json& arguments);
};

std::vector<Route> sourceRoutes();
std::vector<Route> renderRoutes();
std::vector<Route> listeningRoutes();
std::vector<Route> checkRoutes();
std::vector<Route> cureRoutes();
std::vector<Route> wwiseRoutes();
std::vector<Route> loopRoutes();

Reply jsonReply(const Json& json);
/// As they are in memory, which is how the page on this same machine reads them.
Reply floatsReply(std::span<const float> floats);
/// Throws Error unless it is a whole number from 0 up, or the text of one.
std::int64_t countFrom(const Json& value);

std::optional<Scope> scopeFrom(const Json& arguments);

struct FindingOfSource {
    Finding finding;
    /// As it was when it was checked.
    std::shared_ptr<const Source> source;
};
/// The argument `finding`, in the check of `scope`. Throws Error.
FindingOfSource findingFrom(PageState& page, const Json& arguments);

/// Puts a take on the shelf, and describes it for the page.
Json shelveTake(PageState& page, const std::shared_ptr<const Source>& source, Passage passage);

} // namespace segue::server
