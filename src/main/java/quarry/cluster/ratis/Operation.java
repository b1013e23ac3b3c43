package quarry.cluster.ratis;

import java.util.List;
import quarry.cluster.ClusterException;

/** What one node can ask of another. The order is part of the protocol. */
@SuppressWarnings("EnumOrdinal")
enum Operation {
    APPEND,
    /** An append without entries. */
    HEARTBEAT,
    VOTE,
    START_ELECTION,
    READ_INDEX,
    BEGIN_SNAPSHOT,
    CONTINUE_SNAPSHOT,
    FINISH_SNAPSHOT,
    PROPOSE,
    REPORT,
    ADD_NODE,
    REMOVE_NODE;

    private static final List<Operation> BY_CODE = List.of(values());

    static Operation of(int code) {
        if (code >= BY_CODE.size()) {
            throw new ClusterException("this node does not know the operation " + code);
        }
        return BY_CODE.get(code);
    }

    int code() {
        return ordinal();
    }
}
