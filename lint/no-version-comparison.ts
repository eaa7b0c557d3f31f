import { defineRule, type ESTree } from '@oxlint/plugins'

const VERSIONS_AND_BINDINGS: unknown[] = ['1.0', '0.3', '0.2.5', 'JSONRPC', 'HTTP+JSON', 'GRPC']

/** What differs between protocol versions or bindings belongs in a `Codec`. */
export const noVersionComparisonRule = defineRule({
  create(context) {
    function checkOperand(node: ESTree.Node | null): void {
      if (node?.type !== 'Literal' || !VERSIONS_AND_BINDINGS.includes(node.value)) return
      context.report({ node, message: `Use a member of the Codec in place of a comparison with ${node.raw}.` })
    }
    return {
      BinaryExpression(node) {
        checkOperand(node.left)
        checkOperand(node.right)
      },
      SwitchCase: (node) => checkOperand(node.test),
    }
  },
})
