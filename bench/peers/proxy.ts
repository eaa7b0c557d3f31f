// A reverse proxy on http-proxy-3 for the URL in its first argument. Like a tap, it reuses its connections.
import { Agent, createServer } from 'node:http'
import { createProxyServer } from 'http-proxy-3'
import { listenOnPort } from '../../src/agents/shared/system/loopback'

const proxy = createProxyServer({ target: process.argv[2], agent: new Agent({ keepAlive: true }) })
const server = createServer((request, response) => proxy.web(request, response))
console.log(JSON.stringify({ url: `http://127.0.0.1:${await listenOnPort(server, 0)}` }))
