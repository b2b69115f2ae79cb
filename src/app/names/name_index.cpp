#include "app/names/name_index.hpp"

#include "app/names/names.hpp"

namespace segue {
namespace {

/// The same for a name and for each path that ends in it, and for a GUID with or without braces.
std::size_t indexKeyOf(std::string_view text) {
    text.remove_prefix(text.find_last_of("/\\") + 1);
    if (text.starts_with('{') && text.ends_with('}')) {
        text = text.substr(1, text.size() - 2);
    }
    return std::hash<std::string>{}(foldName(text));
}

} // namespace

std::vector<NameIndex::Entry> NameIndex::all() const {
    std::vector<Entry> entries;
    entries.reserve(score_.events.size() + score_.nodes.size());
    for (const auto& [id, event] : score_.events) {
        entries.push_back({&event.identity});
    }
    for (const auto& [id, node] : score_.nodes) {
        entries.push_back({&node.identity, &node});
    }
    return entries;
}

std::vector<NameIndex::Entry> NameIndex::candidatesFor(std::string_view typed) const {
    constexpr auto keyOfRow = &Table::value_type::first;
    std::call_once(filled_, [&] {
        Table table;
        for (const Entry& entry : all()) {
            const Identity& identity = *entry.identity;
            const std::size_t ofName = indexKeyOf(identity.name);
            table.emplace_back(ofName, entry);
            for (const std::string* text : {&identity.path, &identity.guid}) {
                if (const std::size_t key = indexKeyOf(*text); !text->empty() && key != ofName) {
                    table.emplace_back(key, entry);
                }
            }
        }
        std::ranges::sort(table, {}, keyOfRow);
        table_ = std::move(table);
    });
    std::vector<Entry> found;
    for (const auto& [key, entry] :
         std::ranges::equal_range(table_, indexKeyOf(typed), {}, keyOfRow)) {
        found.push_back(entry);
    }
    const auto add = [&](Entry entry) {
        if (std::ranges::find(found, entry.identity, &Entry::identity) == found.end()) {
            found.push_back(entry);
        }
    };
    for (const ShortId id : {hashName(typed), parseShortId(typed).value_or(nothing)}) {
        if (const auto event = score_.events.find(id); event != score_.events.end()) {
            add({&event->second.identity});
        }
        if (const Node* node = score_.node(id)) {
            add({&node->identity, node});
        }
    }
    return found;
}

} // namespace segue
