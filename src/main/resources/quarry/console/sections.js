import { BindingsPage } from "./pages/bindings.js";
import { ChannelPage, ChannelsPage } from "./pages/channels.js";
import { ClusterPage } from "./pages/cluster.js";
import { ConnectionPage, ConnectionsPage } from "./pages/connections.js";
import { ConsumersPage } from "./pages/consumers.js";
import { DefinitionsPage } from "./pages/definitions.js";
import { DoctorPage } from "./pages/doctor.js";
import { ExchangePage, ExchangesPage } from "./pages/exchanges.js";
import { OverviewPage } from "./pages/overview.js";
import { PermissionsPage } from "./pages/permissions.js";
import { PoliciesPage } from "./pages/policies.js";
import { QueuePage } from "./pages/queue.js";
import { QueuesPage } from "./pages/queues.js";
import { TopologyPage } from "./pages/topology.js";
import { TracePage } from "./pages/trace.js";
import { UserPage, UsersPage } from "./pages/users.js";
import { VhostPage, VhostsPage } from "./pages/vhosts.js";

/**
 * @typedef {import("preact").FunctionComponent<import("./core/route.js").Route>} PageComponent
 *
 * @typedef {object} Section
 * @property {string} id the first part of its address
 * @property {string} label
 * @property {Record<number, PageComponent>} pages by the number of names that follow in the address
 * @property {"monitoring" | "administrator"} [needs]
 */

/** @type {Record<string, Section[]>} */
export const MENU = {
  Broker: [
    { id: "", label: "Overview", pages: { 0: OverviewPage } },
    { id: "doctor", label: "Doctor", pages: { 0: DoctorPage } },
    { id: "cluster", label: "Cluster", pages: { 0: ClusterPage }, needs: "monitoring" },
  ],
  Messaging: [
    { id: "queues", label: "Queues", pages: { 0: QueuesPage, 2: QueuePage } },
    { id: "exchanges", label: "Exchanges", pages: { 0: ExchangesPage, 2: ExchangePage } },
    { id: "bindings", label: "Bindings", pages: { 0: BindingsPage } },
    { id: "policies", label: "Policies", pages: { 0: PoliciesPage } },
    { id: "topology", label: "Topology", pages: { 0: TopologyPage } },
    { id: "trace", label: "Trace", pages: { 0: TracePage } },
  ],
  Clients: [
    { id: "connections", label: "Connections", pages: { 0: ConnectionsPage, 1: ConnectionPage } },
    { id: "channels", label: "Channels", pages: { 0: ChannelsPage, 1: ChannelPage } },
    { id: "consumers", label: "Consumers", pages: { 0: ConsumersPage } },
  ],
  Administration: [
    { id: "vhosts", label: "Vhosts", pages: { 0: VhostsPage, 1: VhostPage }, needs: "administrator" },
    { id: "users", label: "Users", pages: { 0: UsersPage, 1: UserPage }, needs: "administrator" },
    { id: "permissions", label: "Permissions", pages: { 0: PermissionsPage }, needs: "administrator" },
    { id: "definitions", label: "Definitions", pages: { 0: DefinitionsPage }, needs: "administrator" },
  ],
};
