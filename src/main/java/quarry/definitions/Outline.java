package quarry.definitions;

import com.fasterxml.jackson.databind.JsonNode;

/** Receives a file's top level piece by piece, so that no tree of the whole file is ever built. Lines start at 1. */
interface Outline {
    /** One element of the list under a top-level key. */
    void element(String key, JsonNode element, int line);

    /** What a top-level key holds, if that is no list. */
    void value(String key, JsonNode value, int line);
}
