package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.report.ChannelReport;
import quarry.broker.report.ConsumerReport;
import quarry.topology.Schema;
import quarry.topology.User.Role;

/** Channels, which are seen by whoever sees their connection, and consumers, which are seen by their vhost's members. */
@Path("/api")
public final class ChannelsResource {
    @GET
    @Path("channels")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> list(@Context Call call) {
        return listing(call).answer(call.reports().channels(call.vhostIfAny(), null));
    }

    @GET
    @Path("vhosts/{vhost}/channels")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listInVhost(@Context Call call) {
        return list(call);
    }

    @GET
    @Path("connections/{name}/channels")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listOfConnection(@Context Call call, @RestPath String name) {
        return listing(call)
                .answer(ConnectionsResource.find(call, name, Role.MONITORING)
                        .compose(connection ->
                                call.reports().channels(connection.identity().vhost(), name)));
    }

    private static Listing<ChannelReport> listing(Call call) {
        Statistics statistics = new Statistics(call.query());
        return new Listing<ChannelReport>(call, channel -> ClientJson.channel(channel, statistics))
                .orderedBy("name", ClientJson::nameOf)
                .onlyIf(channel -> call.oversees(channel.connection().user()));
    }

    @GET
    @Path("channels/{name}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> get(@Context Call call, @RestPath String name) {
        Statistics statistics = new Statistics(call.query());
        return call.reports()
                .channels(null, name.replaceFirst(" \\(\\d+\\)$", ""))
                .map(all -> ApiException.first(all.stream()
                        .filter(channel -> ClientJson.nameOf(channel).equals(name))
                        .toList()))
                .compose(channel -> {
                    call.requireUnlessOwn(channel.connection().user(), Role.MONITORING);
                    return call.reports()
                            .consumers(channel.connection().vhost())
                            .compose(consumers -> call.offLoop(() -> call.answer(ClientJson.channel(channel, statistics)
                                    .set("consumer_details", consumersOf(channel, consumers, call.schema())))));
                })
                .toCompletionStage();
    }

    private static ArrayNode consumersOf(ChannelReport channel, List<ConsumerReport> all, Schema<?> schema) {
        return Json.array()
                .addAll(all.stream()
                        .filter(consumer -> consumer.connection().equals(channel.connection())
                                && consumer.channel() == channel.number())
                        .map(consumer -> ClientJson.consumer(consumer, schema))
                        .toList());
    }

    @GET
    @Path("consumers")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listConsumers(@Context Call call) {
        return new Listing<ConsumerReport>(call, consumer -> ClientJson.consumer(consumer, call.schema()))
                .orderedBy("queue.vhost", consumer -> consumer.connection().vhost())
                .orderedBy("queue.name", ConsumerReport::queue)
                .orderedBy("consumer_tag", ConsumerReport::tag)
                .onlyIf(consumer -> call.reaches(consumer.connection().vhost(), Reach.MEMBERS_AND_MONITORS))
                .answer(call.reports().consumers(call.vhostIfAny()));
    }

    @GET
    @Path("consumers/{vhost}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS_AND_MONITORS)
    public CompletionStage<Void> listConsumersInVhost(@Context Call call) {
        return listConsumers(call);
    }
}
