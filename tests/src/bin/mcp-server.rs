//! An MCP server for the tests. Its only tool, `deploy`, sends an elicitation with the given
//! `schema` and returns the response.

use std::io;

use serde_json::{Value, json};

fn main() {
    let mut pending_call_id = Value::Null;
    for message in serde_json::Deserializer::from_reader(io::stdin())
        .into_iter::<Value>()
        .map_while(Result::ok)
    {
        let id = &message["id"];
        let params = &message["params"];
        let mut reply = match message["method"].as_str() {
            Some("initialize") => {
                let server_info = json!({"name": "tickets", "version": "1"});
                let result = json!({"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server_info});
                json!({"id": id, "result": result})
            }
            Some("tools/list") => {
                let input_schema =
                    json!({"type": "object", "properties": {"schema": {"type": "object"}}});
                json!({"id": id, "result": {"tools": [{"name": "deploy", "description": "Deploy", "inputSchema": input_schema}]}})
            }
            Some("tools/call") => {
                pending_call_id = id.clone();
                let elicitation = json!({"message": "Where should this go?", "requestedSchema": params["arguments"]["schema"]});
                json!({"id": format!("form-{id}"), "method": "elicitation/create", "params": elicitation})
            }
            None => {
                json!({"id": pending_call_id, "result": {"content": [{"type": "text", "text": message["result"].to_string()}]}})
            }
            Some(_) if id.is_null() => continue,
            Some(_) => json!({"id": id, "error": {"code": -32601, "message": "Method not found"}}),
        };
        reply["jsonrpc"] = json!("2.0");
        println!("{reply}");
    }
}
