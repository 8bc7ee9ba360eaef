//! The programs that take a secret in an argument whose name does not say so.
//!
//! Options such as `--password` and `--api-key` need no rule, because they are recognised by name for every program.

use std::{collections::HashMap, sync::LazyLock};

/// Where a program's secret is. Lists of options are separated by spaces.
#[derive(Clone, Copy)]
pub enum Position {
    /// The value of an option: `-p x`, `-px` or `--option=x`.
    OptionValue(&'static str),
    /// The same, but only before the first operand, which starts another command.
    LeadingOptionValue(&'static str),
    /// Only `-px`, because `-p x` prompts for the password and `x` is an operand.
    AttachedValue(&'static str),
    /// The part of an option's value after a delimiter: `-u user:x`.
    OptionSuffix(&'static str, char),
    /// The operand at this index after the subcommand.
    Operand(usize),
    /// The last operand, if there are at least this many after the subcommand.
    LastOperand(usize),
    /// The password in an operand `user/x@database`.
    OracleLogin,
}

pub struct Rule {
    /// Program names, separated by spaces.
    programs: &'static str,
    /// Arguments that must precede the secret in this order, separated by spaces.
    pub subcommand: &'static str,
    pub position: Position,
}

const fn define_rule(programs: &'static str, subcommand: &'static str, position: Position) -> Rule {
    Rule {
        programs,
        subcommand,
        position,
    }
}

static RULES: &[Rule] = {
    use Position::{
        AttachedValue, LastOperand, LeadingOptionValue, Operand, OptionSuffix, OptionValue,
        OracleLogin,
    };
    &[
        // Databases and brokers.
        define_rule(
            "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlsh",
            "",
            AttachedValue("-p"),
        ),
        define_rule(
            "mariadb mariadb-dump mariadb-admin",
            "",
            AttachedValue("-p"),
        ),
        define_rule("mysqladmin mariadb-admin", "password", Operand(0)),
        define_rule(
            "mongo mongosh mongodump mongorestore mongoexport mongoimport",
            "",
            OptionValue("-p"),
        ),
        define_rule("cqlsh cypher-shell", "", OptionValue("-p")),
        define_rule(
            "redis-cli valkey-cli keydb-cli redis-benchmark",
            "",
            OptionValue("-a"),
        ),
        define_rule("redis-cli valkey-cli", "AUTH", LastOperand(1)),
        define_rule("redis-cli valkey-cli", "auth", LastOperand(1)),
        define_rule(
            "sqlcmd bcp osql tsql mosquitto_pub mosquitto_sub",
            "",
            OptionValue("-P"),
        ),
        define_rule("sqlplus expdp impdp sqlldr", "", OracleLogin),
        define_rule("rabbitmqctl", "add_user", Operand(1)),
        define_rule("rabbitmqctl", "change_password", Operand(1)),
        define_rule("influx", "", OptionValue("-t -p")),
        // Registries and cloud services.
        define_rule(
            "docker podman buildah nerdctl skopeo helm oras crane az oc cf",
            "login",
            OptionValue("-p"),
        ),
        define_rule("doctl", "auth", OptionValue("-t")),
        define_rule("twine", "", OptionValue("-p")),
        define_rule("poetry uv", "publish", OptionValue("-p")),
        define_rule("cargo vault bao", "login", Operand(0)),
        define_rule("vault bao", "operator unseal", Operand(0)),
        define_rule("snyk", "auth", Operand(0)),
        define_rule("wandb", "login", Operand(0)),
        define_rule("ngrok", "add-authtoken", Operand(0)),
        define_rule("dotnet nuget", "push", OptionValue("-k")),
        define_rule("dotnet", "user-secrets set", Operand(1)),
        define_rule("gh", "secret set", OptionValue("-b --body")),
        define_rule("az", "secret set", OptionValue("--value")),
        define_rule("aws", "put-parameter", OptionValue("--value")),
        define_rule("pulumi", "config set --secret", LastOperand(2)),
        define_rule("mc", "alias set", Operand(3)),
        // Network clients.
        define_rule("curl", "", OptionSuffix("-u -U --user --proxy-user", ':')),
        define_rule("curl", "", OptionSuffix("-b", '=')),
        define_rule("http https xh", "", OptionSuffix("-a --auth", ':')),
        define_rule("ab", "", OptionSuffix("-A -P", ':')),
        define_rule("etcdctl", "", OptionSuffix("--user", ':')),
        define_rule("lftp", "", OptionSuffix("-u", ',')),
        define_rule("smbclient rpcclient", "", OptionSuffix("-U --user", '%')),
        define_rule("sshpass", "", LeadingOptionValue("-p")),
        define_rule(
            "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd",
            "",
            OptionValue("-w"),
        ),
        define_rule("ipmitool", "", OptionValue("-P")),
        define_rule("plink pscp", "", OptionValue("-pw")),
        define_rule("snmpwalk snmpget", "", OptionValue("-c -A -X")),
        define_rule("xfreerdp xfreerdp3 wlfreerdp", "", AttachedValue("/p:")),
        define_rule("nmcli", "password", Operand(0)),
        define_rule("wpa_passphrase", "", Operand(1)),
        // Local accounts, key stores and archives.
        define_rule("useradd usermod", "", OptionValue("-p")),
        define_rule("net", "user", Operand(1)),
        define_rule("htpasswd", "-b", LastOperand(2)),
        define_rule("ssh-keygen", "", OptionValue("-N -P")),
        define_rule("openssl", "enc", OptionValue("-k -K")),
        define_rule("openssl", "dgst", OptionValue("-hmac")),
        define_rule("openssl", "passwd", LastOperand(1)),
        define_rule("security", "add-generic-password", OptionValue("-w")),
        define_rule("security", "add-internet-password", OptionValue("-w")),
        define_rule("security", "unlock-keychain", OptionValue("-p")),
        define_rule("security", "create-keychain", OptionValue("-p")),
        define_rule("security", "import", OptionValue("-P")),
        define_rule("zip unzip", "", OptionValue("-P")),
        define_rule("7z 7za 7zz rar unrar", "", AttachedValue("-p")),
        define_rule("ConvertTo-SecureString", "", Operand(0)),
    ]
};

static RULES_BY_PROGRAM: LazyLock<HashMap<&str, Vec<&Rule>>> = LazyLock::new(|| {
    let mut index: HashMap<&str, Vec<&Rule>> = HashMap::new();
    for rule in RULES {
        for program in rule.programs.split(' ') {
            index.entry(program).or_default().push(rule);
        }
    }
    index
});

pub fn get_rules(program: &str) -> &'static [&'static Rule] {
    RULES_BY_PROGRAM.get(program).map_or(&[], Vec::as_slice)
}
