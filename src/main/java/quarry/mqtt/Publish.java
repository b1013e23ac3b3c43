package quarry.mqtt;

import io.netty.handler.codec.mqtt.MqttProperties;
import quarry.message.ByteReader;

/** A message as a client gives it, in a PUBLISH or as its will. The payload is read once. */
@SuppressWarnings("ArrayRecordComponent")
record Publish(byte[] topic, int qos, boolean retain, MqttProperties properties, ByteReader payload) {}
