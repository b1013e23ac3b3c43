import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';

function amqp(tool, ...options) {
  const settings = { encoding: 'utf8', stdio: 'pipe', timeout: 30_000 };
  return execFileSync(`amqp-${tool}`, ['--url', process.env.AMQP_URL, ...options], settings);
}

test('the command-line tools declare, publish, get, consume and delete', () => {
  const queue = `smoke-${randomUUID()}`;
  assert.equal(amqp('declare-queue', '--durable', '--queue', queue).trim(), queue);
  for (const body of ['one', 'two', 'three']) {
    amqp('publish', '--persistent', '--routing-key', queue, '--body', body);
  }

  assert.equal(amqp('get', '--queue', queue), 'one');
  assert.equal(amqp('consume', '--queue', queue, '--count', '2', 'cat'), 'twothree');

  assert.equal(amqp('delete-queue', '--queue', queue).trim(), '0');
  assert.throws(() => amqp('get', '--queue', queue), /NOT_FOUND/);
});
