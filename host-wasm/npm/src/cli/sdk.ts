// All that the server uses of the MCP SDK, so that the bundle can leave out the rest.
export { Server } from '@modelcontextprotocol/server';
export { serveStdio } from '@modelcontextprotocol/server/stdio';
