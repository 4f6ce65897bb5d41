/** Starts a server on a free loopback port, and resolves to that port. It keeps no test process alive. */
export async function listenOnLoopback(server) {
  // Node closes an idle HTTP connection after 5 seconds. On a stalled machine, that cuts off a request under way.
  server.keepAliveTimeout = 0;
  await new Promise((resolve) => server.unref().listen(0, "127.0.0.1", resolve));
  return server.address().port;
}
