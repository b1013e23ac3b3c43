/**
 * What a plugin implements: an {@link quarry.plugin.ExchangeType}, an {@link quarry.plugin.AuthenticationBackend} or a
 * {@link quarry.plugin.PublishInterceptor}. Each is found with {@link java.util.ServiceLoader} and made once, at start,
 * and is then called from several threads at a time. Depends only on {@code quarry.message}.
 */
@NullMarked
package quarry.plugin;

import org.jspecify.annotations.NullMarked;
