/**
 * RabbitMQ's HTTP API, and the files of the web console. Routes run on the event loops and never block. May depend on
 * {@code quarry.definitions}, {@code quarry.net}, {@code quarry.broker} and the packages below it.
 *
 * <h2>Adding a route</h2>
 *
 * <pre>{@code
 * @Path("/api")
 * public final class PauseResource {
 *     @PUT
 *     @Path("queues/{vhost}/{name}/pause")
 *     @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
 *     public CompletionStage<Response> pause(@Context Call call, @RestPath String name) {
 *         return Answers.done(call.errand(session -> ...));
 *     }
 * }
 * }</pre>
 *
 * <ul>
 *   <li>Every class has the path {@code /api}, and its methods have the rest.
 *   <li>{@link quarry.management.Allow} states who may call the route and how large its body may be. Without it nobody
 *       may. {@link quarry.management.Gate} checks that, and reads the body, before the method runs.
 *   <li>{@link quarry.management.Call} has the broker, the user, the vhost, the query and the body. A method takes no
 *       entity parameter.
 *   <li>An answer is {@code call.answer(json)}, one of {@link quarry.management.Answers}, a
 *       {@link quarry.management.Listing} or, if it has no bound, {@code call.stream(...)}.
 *   <li>What happens inside a vhost goes through an {@link quarry.management.Errand}, so the broker checks permissions.
 *   <li>A refusal is an {@link quarry.management.ApiException} or a {@code BrokerException}, thrown or as a failed result.
 *   <li>Whatever takes more than a millisecond or two goes into {@code call.offLoop(...)}.
 *   <li>The route gets an entry in {@code openapi.yaml} and a row in the table of {@code HttpAccessIT}.
 * </ul>
 */
@NullMarked
package quarry.management;

import org.jspecify.annotations.NullMarked;
