// Each official SDK has a client and an echo server. The server streams "echo", ": " and the text as three chunks
// of one artifact; it asks "Which one?" when the text is "ask", and waits to be canceled when it is "wait".
import { toolchains } from './toolchains'

const [rpc, rest, grpc] = ['JSONRPC', 'HTTP+JSON', 'GRPC']

const createJsPeer = (version, client) => ({
  directory: 'js',
  toolchain: toolchains.node,
  server: [process.execPath, `server-${version}.js`],
  client: [process.execPath, client, version],
})

export const createPythonPeer = (directory) => ({
  directory,
  toolchain: toolchains.python(directory),
  server: ['venv/bin/python', 'server.py'],
  client: ['venv/bin/python', 'client.py'],
})

export const javaCommand = ['java', '-XX:TieredStopAtLevel=1']

/** `clientBindings` has REST only for 1.0, because hosted agents do not serve 0.3 REST. */
export const sdks = [
  {
    name: 'JS SDK 0.2.5',
    ...createJsPeer('0.2', 'client-0.js'),
    version: '0.2.5',
    serverBindings: [rpc],
    clientBindings: [rpc],
  },
  {
    name: 'JS SDK 0.3',
    ...createJsPeer('0.3', 'client-0.js'),
    version: '0.3',
    serverBindings: [rpc, rest],
    clientBindings: [rpc],
  },
  {
    name: 'JS SDK 1.x',
    ...createJsPeer('1', 'client-1.js'),
    version: '1.0',
    serverBindings: [rpc, rest],
    clientBindings: [rpc, rest],
  },
  {
    name: 'Python SDK 0.3',
    ...createPythonPeer('python-0.3'),
    version: '0.3',
    serverBindings: [rpc, rest, grpc],
    clientBindings: [rpc, grpc],
  },
  {
    name: 'Python SDK 1.x',
    ...createPythonPeer('python-1'),
    version: '1.0',
    serverBindings: [rpc, rest, grpc],
    clientBindings: [rpc, rest, grpc],
  },
  {
    name: 'Java SDK 0.3',
    directory: 'java',
    toolchain: toolchains.maven,
    server: [
      ...javaCommand,
      '-Dquarkus.http.host=127.0.0.1',
      '-Dquarkus.http.port=${PORT}',
      '-jar',
      'target/quarkus-app/quarkus-run.jar',
    ],
    client: [
      ...javaCommand,
      '-cp',
      'target/classes:target/quarkus-app/lib/main/*:target/quarkus-app/lib/boot/*',
      'peer.ClientMain',
    ],
    prefix: '/agents/echo',
    version: '0.3',
    serverBindings: [rpc],
    clientBindings: [rpc],
  },
  {
    name: 'Go SDK',
    directory: 'go',
    toolchain: toolchains.go,
    server: ['./peer', 'server'],
    client: ['./peer', 'client'],
    version: '1.0',
    serverBindings: [rpc, rest, grpc],
    clientBindings: [rpc, rest, grpc],
  },
]
