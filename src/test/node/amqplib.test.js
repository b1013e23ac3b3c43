import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { test } from 'node:test';
import amqp from 'amqplib';

async function open(t) {
  const connection = await amqp.connect(process.env.AMQP_URL);
  t.after(() => connection.close());
  const channel = await connection.createConfirmChannel();
  const { queue } = await channel.assertQueue('', { exclusive: true });
  return { channel, queue };
}

const next = (channel, queue) => new Promise((resolve, reject) => channel.consume(queue, resolve).catch(reject));

test('a confirmed message of several frames arrives with its headers', async (t) => {
  const { channel, queue } = await open(t);
  const body = randomBytes(300_000);
  const headers = { text: 'Grüße', number: 1.5, nested: { list: [1, true, null] } };
  await channel.bindQueue(queue, 'amq.topic', 'smoke.#');

  channel.publish('amq.topic', 'smoke.node', body, { persistent: true, headers });
  await channel.waitForConfirms();

  const message = await next(channel, queue);
  assert.deepEqual(message.content, body);
  assert.deepEqual(message.properties.headers, headers);
});

test('a rejected message is dead-lettered', async (t) => {
  const { channel, queue: dead } = await open(t);
  const { queue } = await channel.assertQueue('', { exclusive: true, deadLetterExchange: '', deadLetterRoutingKey: dead });
  channel.sendToQueue(queue, Buffer.from('poison'));

  channel.reject(await next(channel, queue), false);

  const [death] = (await next(channel, dead)).properties.headers['x-death'];
  assert.deepEqual([death.queue, death.reason, death.count], [queue, 'rejected', 1]);
});

test('an unroutable mandatory message is returned', async (t) => {
  const { channel } = await open(t);

  channel.publish('amq.direct', 'nowhere', Buffer.from('lost'), { mandatory: true });

  const [returned] = await once(channel, 'return');
  assert.equal(returned.fields.replyText, 'NO_ROUTE');
});

test('a missing queue closes the channel with 404', async (t) => {
  const { channel } = await open(t);
  channel.on('error', () => {});

  await assert.rejects(channel.checkQueue('missing'), { code: 404 });
});
